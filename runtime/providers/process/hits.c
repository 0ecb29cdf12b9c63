// SPDX-License-Identifier: GPL-2.0-only
/*
 * The way from a uprobe to a site's handlers. The kernel gives a return no data, and says nothing of a call
 * that a longjmp skips. So each task has a stack of frames here, which is kept in step by the stack pointer.
 */
#include "providers/process/process.h"

#include "kernel/hooks.h"
#include "kernel/task_slots.h"

#include <linux/mm.h>
#include <linux/prctl.h>
#include <linux/sched/signal.h>
#ifdef CONFIG_X86_64
#include <asm/prctl.h>
#endif

#ifdef CONFIG_UPROBES

/* What a return pops of the stack. */
#define RETURN_ADDRESS_SIZE (IS_ENABLED(CONFIG_X86_64) ? sizeof(long) : 0)

/* Work for after a hit, when it may sleep. These go above the bits of the counters that the hit has spoilt.
 */
#define MUST_UNWIND BIT_ULL(32)
#define MUST_DECLINE BIT_ULL(33)
#define MUST_LOOK_UP BIT_ULL(34)

struct user_stack {
    u64 exec_id;
    unsigned long trampoline; /* 0 if no frame that is given up needs its address put back */
    u32 depth;
    bool is_cold; /* the kernel is yet to make the page that it steps in and returns to, or to fault it in */
};

struct user_frame {
    struct pt_user_entry entry;
    const struct pt_process_probe *probe;
    bool is_followed, is_tail_call, returns_with_callee;
    struct pt_pair pair; /* last: its data follows */
};

struct pt_user_traps pt_user_traps;

/* A task's stack is under the task's own address, and its frames under those that follow. */
static struct pt_task_slots user_slots;
static u32 kernel_mode_counters;
static DEFINE_PER_CPU(u64, last_user_step);

static const struct task_struct *frame_key(const struct task_struct *task, u32 depth)
{
    return (const void *)task + depth;
}

static struct user_frame *top_frame(const struct user_stack *stack)
{
    return stack && stack->depth ? pt_task_slot_search(&user_slots, frame_key(current, stack->depth)) : NULL;
}

static void pop_frame(struct user_stack *stack, struct user_frame *frame)
{
    pt_task_slot_release(&user_slots, frame);
    stack->depth--;
}

/* Those that lie below this stack pointer will not be seen to return. */
static void abandon_frames(struct pt_cpu *cpu, struct user_stack *stack, unsigned long stack_pointer)
{
    struct user_frame *frame;

    if (stack && stack->exec_id != current->self_exec_id) {
        stack_pointer = ULONG_MAX;
        stack->trampoline = 0;
    }
    while ((frame = top_frame(stack)) && frame->entry.stack_pointer < stack_pointer) {
        if (frame->is_followed)
            pt_call_abandon(cpu, &frame->pair);
        if (stack->trampoline && !frame->is_tail_call)
            pt_restore_dropped_call(&frame->entry, stack->trampoline);
        pop_frame(stack, frame);
    }
}

static void release_if_empty(struct user_stack *stack)
{
    if (stack && !stack->depth)
        pt_task_slot_release(&user_slots, stack);
}

static void on_task_freed(void *data, struct task_struct *task)
{
    struct user_stack *stack = pt_task_slot_find(&user_slots, task);

    for (; stack && stack->depth; stack->depth--)
        pt_task_slot_release(&user_slots, pt_task_slot_search(&user_slots, frame_key(task, stack->depth)));
    release_if_empty(stack);
}

static struct pt_hook free_hook = {.name = "sched_process_free", .callback = on_task_freed};

int pt_user_calls_create(size_t pair_size)
{
    kernel_mode_counters = 0;
    for (u32 i = 0; i < pt_config.call_counters; i++)
        kernel_mode_counters |= pt_config.counters[i].exclude & PT_EXCLUDE_KERNEL ? 0 : BIT(i);
    return pt_task_slots_create(&user_slots, offsetof(struct user_frame, pair) + pair_size)
               ?: pt_stack_layouts_create() ?: pt_hooks_attach(&free_hook, 1);
}

void pt_user_calls_destroy(void)
{
    pt_hooks_detach(&free_hook, 1);
}

static bool wants_process(const struct pt_process_probe *probe, struct mm_struct *mm, pid_t pid)
{
    const struct file *program;
    bool is_its_program;

    rcu_read_lock();
    program = rcu_dereference(mm->exe_file);
    /* A process that is starting a program maps its loader before it has a name. */
    is_its_program = !probe->program.dentry || !program || program->f_path.dentry == probe->program.dentry;
    rcu_read_unlock();
    return is_its_program && (!pid || ((!probe->pid || pid == probe->pid) &&
                                       (!probe->is_only_for_target || pt_in_target_set(pid))));
}

static struct pt_process_probe *process_probe_of(struct uprobe_consumer *consumer)
{
    return container_of(consumer, struct pt_process_probe, uprobe.consumer);
}

/* Whether the kernel should put a breakpoint in that process. Only some kernels know whose memory it is. */
static bool on_filter(struct uprobe_consumer *consumer, PT_UPROBE_FILTER_CONTEXT struct mm_struct *mm)
{
    pid_t pid = mm == current->mm ? current->tgid : 0;
#ifdef CONFIG_MEMCG
    const struct task_struct *owner;

    rcu_read_lock();
    owner = rcu_dereference(mm->owner);
    pid = owner ? owner->tgid : pid;
    rcu_read_unlock();
#endif
    return wants_process(process_probe_of(consumer), mm, pid);
}

static bool set_user_return_address(struct pt_regs *registers, unsigned long address)
{
#ifdef CONFIG_X86_64
    return !copy_to_user_nofault((void __user *)registers->sp, &address, sizeof(address));
#else
    registers->regs[30] = address;
    return true;
#endif
}

static void set_hit_context(struct pt_cpu *cpu, const struct pt_process_probe *probe, unsigned long address)
{
    const struct pt_process_site *site = probe->live->site->process;

    cpu->preempt = 0;
    cpu->worker.program_bias = site ? address - site->address : 0;
}

/* False if the hit before was an interrupt's, a context switch's or a kernel probe's. */
static bool follows_user_hit(const struct pt_cpu *cpu)
{
    return (unsigned long)cpu->account.trap - (unsigned long)&pt_user_traps < sizeof(pt_user_traps);
}

/* Null if there is no room, which the kernel's own limit on the depth counts as. */
static struct user_frame *push_frame(struct user_stack **stack)
{
    struct user_frame *frame;

    if (current->utask->depth >= MAX_URETPROBE_DEPTH)
        return NULL;
    if (!*stack) {
        *stack = pt_task_slot_claim(&user_slots, current);
        if (!*stack)
            return NULL;
        **stack = (struct user_stack){};
    }
    frame = pt_task_slot_claim(&user_slots, frame_key(current, (*stack)->depth + 1));
    (*stack)->exec_id = current->self_exec_id;
    (*stack)->is_cold |= !current->mm->uprobes_state.xol_area;
    (*stack)->depth += frame != NULL;
    return frame;
}

/*
 * The kernel takes a turn of a loop for a tail call, and would soon reach its limit of depth. With the true
 * return address back in place, it forgets the earlier turn. But it would also forget a caller that jumped
 * here.
 */
static void pass_turn(struct user_stack *stack, const struct user_frame *call, struct pt_regs *registers)
{
    struct user_frame *turn;

    if (!call->is_tail_call && current->utask->depth < MAX_URETPROBE_DEPTH &&
        set_user_return_address(registers, call->entry.return_address))
        return;
    turn = push_frame(&stack);
    if (turn)
        *turn = (struct user_frame){call->entry, call->probe, .is_tail_call = true};
}

/* Returns the counters for which the kernel's way from here is not the calibrated one. */
static u64 enter_user_call(struct pt_cpu *cpu, const struct pt_process_probe *probe,
                           struct pt_regs *registers, unsigned long trampoline)
{
    const struct pt_user_entry entry = {user_stack_pointer(registers), pt_user_return_address(registers),
                                        frame_pointer(registers)};
    struct user_stack *stack = pt_task_slot_find(&user_slots, current);
    struct user_frame *frame;
    bool is_tail_call;

    if (stack)
        stack->trampoline = trampoline;
    abandon_frames(cpu, stack, entry.stack_pointer);
    frame = top_frame(stack);
    is_tail_call =
        frame && frame->entry.stack_pointer == entry.stack_pointer && entry.return_address == trampoline;
    if (is_tail_call && probe->loops && frame->probe == probe) {
        pass_turn(stack, frame, registers);
        return kernel_mode_counters;
    }
    if (!is_tail_call)
        abandon_frames(cpu, stack, entry.stack_pointer + 1);
    frame = push_frame(&stack);
    if (!frame) {
        release_if_empty(stack);
        pt_call_miss(cpu, probe->live, registers, PT_LOSS_MISSED_RETURNS);
        return PT_ALL_COUNTERS;
    }
    *frame = (struct user_frame){entry, probe, .is_tail_call = is_tail_call};
    frame->is_followed = pt_call_enter(cpu, probe->live, registers, &frame->pair);
    /* The kernel is about to free what it kept for calls that never returned. */
    return !is_tail_call && current->utask->return_instances &&
                   current->utask->return_instances->stack <= entry.stack_pointer
               ? kernel_mode_counters
               : 0;
}

static noinline void miss_user_call(struct pt_cpu *cpu, const struct pt_process_probe *probe,
                                    struct pt_regs *registers)
{
    /* Without its return, a call cannot be told from a turn of the loop. */
    if (probe->loops)
        cpu->worker.losses[PT_LOSS_OTHER_STACK] += pt_site_is_armed(probe->live);
    else
        pt_call_miss(cpu, probe->live, registers, PT_LOSS_OTHER_STACK);
}

/* For a hit that follows another with nothing of the program's between them. */
static const struct pt_trap *trap_since_hit(struct pt_cpu *cpu, struct pt_trap *base)
{
    const struct pt_account *account = &cpu->account;
    struct pt_trap_sum *sum = pt_trap_sum_start(cpu, base);

    for (u32 i = 0; i < pt_config.call_counters; i++)
        sum->trap.columns[i].before =
            account->begin.values[i] - account->end.values[i] - account->trap->columns[i].after;
    return &sum->trap;
}

static void stay_in_trap(struct pt_cpu *cpu)
{
    pt_user_traps.between_hits.is_known = true;
    cpu->account.trap = &pt_user_traps.between_hits;
}

static u64 user_step_of(const struct pt_process_probe *probe)
{
    return (u64)current->mm ^ (u64)probe->code << 32;
}

static bool may_step_again(const struct pt_process_probe *probe)
{
    return IS_ENABLED(CONFIG_ARM64) && probe->kind == PT_IS_STEPPED;
}

static enum pt_instruction_kind instruction_kind(const struct pt_process_probe *probe)
{
    return may_step_again(probe) && __this_cpu_read(last_user_step) == user_step_of(probe)
               ? PT_IS_STEPPED_AGAIN
               : probe->kind;
}

/* The hardware has its own copy of each return address, so pmtap could not put one back. */
static bool has_shadow_stack(void)
{
#if defined(CONFIG_X86_USER_SHADOW_STACK)
    return current->thread.features & ARCH_SHSTK_SHSTK;
#elif defined(CONFIG_ARM64_GCS)
    return current->thread.gcs_el0_mode & PR_SHADOW_STACK_ENABLE;
#else
    return false;
#endif
}

/* Sets the layout, unless an earlier hit of this trap has had it looked up. */
static noinline PT_FLATTEN u64 enter_user_site(struct pt_cpu *cpu, const struct pt_process_probe *probe,
                                               struct pt_regs *registers, struct pt_stack_layout *layout,
                                               bool is_looked_up)
{
    const bool is_clean = follows_user_hit(cpu), has_return = probe->uprobe.consumer.ret_handler;
    const enum pt_user_call call = !has_return             ? PT_ENTRY_ONLY
                                   : current->utask->depth ? PT_NESTED
                                                           : PT_OUTERMOST;
    struct pt_trap *trap = &pt_user_traps.entries[call][instruction_kind(probe)];
    u64 spoilt = current->mm->uprobes_state.xol_area ? 0 : kernel_mode_counters;
    bool is_wanted;

    if (unlikely(is_looked_up) && !is_clean)
        cpu->account.begin.missing |= kernel_mode_counters;
    pt_hit_advance(cpu, unlikely(is_looked_up) ? trap_since_hit(cpu, trap) : trap);
    if ((has_return || probe->unwinds) && !is_looked_up &&
        !pt_stack_layout_recall(user_stack_pointer(registers), layout)) {
        stay_in_trap(cpu);
        return MUST_LOOK_UP;
    }
    if (may_step_again(probe))
        __this_cpu_write(last_user_step, user_step_of(probe));
    if (unlikely(probe->is_specimen))
        pt_user_specimen_log(cpu, probe, false, is_clean && !is_looked_up);
    set_hit_context(cpu, probe, instruction_pointer(registers));
    /* A process that is not wanted may have inherited the probes, and needs the same care. */
    is_wanted = wants_process(probe, current->mm, current->tgid);
    if (unlikely(probe->unwinds)) {
        struct user_stack *stack = pt_task_slot_find(&user_slots, current);

        if (stack)
            stack->trampoline = 0;
        abandon_frames(cpu, stack, ULONG_MAX);
        release_if_empty(stack);
        spoilt |= MUST_UNWIND;
    }
    if (has_return && unlikely(!layout->is_own || has_shadow_stack())) {
        if (is_wanted)
            miss_user_call(cpu, probe, registers);
        return spoilt | kernel_mode_counters | MUST_DECLINE;
    }
    if (is_wanted && has_return)
        spoilt |= enter_user_call(cpu, probe, registers, layout->trampoline);
    else if (is_wanted)
        pt_hit_run(cpu, probe->live, &probe->live->in, registers);
    return spoilt;
}

static __always_inline u64 hit_user_entry(const struct pt_process_probe *probe, struct pt_regs *registers,
                                          struct pt_stack_layout *layout, bool is_looked_up)
{
    struct pt_hit hit;
    u64 spoilt;

    /* A program never runs inside a hit. */
    if (!pt_hit_begin(&hit))
        return 0;
    spoilt = enter_user_site(hit.cpu, probe, registers, layout, is_looked_up);
    barrier();
    pt_hit_settle(hit.cpu);
    barrier();
    pt_hit_read(hit.cpu, &hit.cpu->account.end);
    hit.cpu->account.end.missing |= (u32)spoilt;
    pt_cpu_release(hit.cpu, hit.flags);
    return spoilt;
}

static int on_user_entry(struct uprobe_consumer *consumer, struct pt_regs *registers PT_UPROBE_SESSION)
{
    const struct pt_process_probe *probe = process_probe_of(consumer);
    struct pt_stack_layout layout;
    bool is_looked_up = false;
    u64 work;

    /* Both hits leave by the same instructions, which are the calibrated ones. */
    for (;; is_looked_up = true) {
        OPTIMIZER_HIDE_VAR(is_looked_up);
        work = hit_user_entry(probe, registers, &layout, is_looked_up);
        if (likely(work < MUST_UNWIND))
            return 0;
        if (work != MUST_LOOK_UP)
            break;
        pt_stack_layout_find(user_stack_pointer(registers), &layout);
    }
    if (work & MUST_UNWIND)
        pt_restore_own_calls(layout.trampoline);
    /* This answer also keeps the kernel from replacing the address. Before Linux 6.12 it takes the probe
     * away. */
    if (work & MUST_DECLINE && has_shadow_stack())
        return UPROBE_HANDLER_REMOVE;
    if (work & MUST_DECLINE)
        pt_return_decline(registers);
    return 0;
}

static noinline PT_FLATTEN void leave_user_site(struct pt_cpu *cpu, const struct pt_process_probe *probe,
                                                unsigned long function, struct pt_regs *registers)
{
    const unsigned long stack_pointer = user_stack_pointer(registers) - RETURN_ADDRESS_SIZE;
    struct user_stack *stack = pt_task_slot_find(&user_slots, current);
    struct user_frame *frame = top_frame(stack);
    const bool is_clean = follows_user_hit(cpu);
    /* A caller that jumped to its callee returns in the same trap. */
    const struct pt_trap *trap =
        frame && frame->returns_with_callee
            ? trap_since_hit(cpu, &pt_user_traps.exits[PT_NESTED])
            : &pt_user_traps
                   .exits[frame && stack->depth == 1 + frame->is_tail_call ? PT_OUTERMOST : PT_NESTED];

    /* An interrupt between the two returns leaves some of the kernel's work in the call. */
    if (frame && frame->returns_with_callee && !is_clean)
        cpu->account.begin.missing |= kernel_mode_counters;
    if (stack && stack->is_cold) {
        cpu->account.begin.missing |= kernel_mode_counters;
        stack->is_cold = false;
    }
    set_hit_context(cpu, probe, function);
    /* What pt_call_return does first must be done before any frame is given up. */
    if (frame && (frame->entry.stack_pointer != stack_pointer || frame->probe != probe)) {
        pt_hit_advance(cpu, trap);
        abandon_frames(cpu, stack, stack_pointer);
        cpu->account.end = cpu->account.begin;
        trap = trap_since_hit(cpu, &pt_user_traps.exits[PT_NESTED]);
        frame = top_frame(stack);
    }
    if (!frame || frame->entry.stack_pointer != stack_pointer || frame->probe != probe) {
        pt_hit_advance(cpu, trap);
    } else {
        const bool is_tail_call = frame->is_tail_call;

        if (frame->is_followed)
            pt_call_return(cpu, trap, registers, &frame->pair);
        else
            pt_hit_advance(cpu, trap);
        pop_frame(stack, frame);
        if (is_tail_call && (frame = top_frame(stack))) {
            frame->returns_with_callee = true;
            stay_in_trap(cpu);
        }
    }
    if (unlikely(probe->is_specimen))
        pt_user_specimen_log(cpu, probe, true, is_clean);
    release_if_empty(stack);
}

static int on_user_return(struct uprobe_consumer *consumer, unsigned long function,
                          struct pt_regs *registers PT_UPROBE_SESSION)
{
    struct pt_hit hit;

    if (pt_hit_begin(&hit)) {
        leave_user_site(hit.cpu, process_probe_of(consumer), function, registers);
        pt_hit_end(&hit);
    }
    return 0;
}

int pt_process_probe_register(struct pt_process_probe *probe, enum pt_instruction_kind kind,
                              loff_t semaphore_offset)
{
    const bool wants_return = pt_site_needs_return(probe->live) || probe->loops;
    int error;

    probe->kind = kind;
    probe->uprobe.consumer = (struct uprobe_consumer){
        .handler = on_user_entry, .ret_handler = wants_return ? on_user_return : NULL, .filter = on_filter};
    error = PT_FALLIBLE(pt_uprobe_register(&probe->uprobe, semaphore_offset));
    probe->uprobe.is_registered = !error;
    return error;
}

void pt_process_probes_disarm(struct pt_process_probe *probes, size_t count)
{
    bool was_armed = false;

    for (struct pt_process_probe *probe = probes; probe < probes + count; probe++) {
        if (probe->uprobe.is_registered)
            pt_uprobe_unregister(&probe->uprobe);
        was_armed |= probe->uprobe.is_registered;
        probe->uprobe.is_registered = false;
    }
    if (was_armed)
        pt_uprobes_await_handlers();
    pt_declines_await();
}

void pt_process_probes_unregister(struct pt_process_probe *probes, size_t count)
{
    pt_process_probes_disarm(probes, count);
    for (struct pt_process_probe *probe = probes; probe < probes + count; probe++) {
        pt_file_release(&probe->file);
        pt_file_release(&probe->program);
        *probe = (struct pt_process_probe){};
    }
}

#endif
