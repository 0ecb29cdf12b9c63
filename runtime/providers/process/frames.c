// SPDX-License-Identifier: GPL-2.0-only
/*
 * The kernel gives a program's return no data, and says nothing of a call that a longjmp skips. So each task
 * has a stack of frames here, which is kept in step by the stack pointer.
 */
#include "providers/process/frames.h"

#include "kernel/hooks.h"
#include "kernel/task_slots.h"

#include <linux/mm.h>
#include <linux/sched/signal.h>

#ifdef CONFIG_UPROBES

/* What a return pops of the stack. */
#define RETURN_ADDRESS_SIZE (IS_ENABLED(CONFIG_X86_64) ? sizeof(long) : 0)

struct user_stack {
    u64 exec_id;
    struct user_frame *top;   /* null if there is none */
    unsigned long trampoline; /* 0 if no frame that is given up needs its address put back */
    u32 depth;
    bool is_cold; /* the kernel is yet to make the page that it steps in and returns to, or to fault it in */
};

struct user_frame {
    struct pt_user_entry entry;
    const struct pt_process_probe *probe;
    struct user_frame *caller;
    bool is_followed, is_tail_call, returns_with_callee;
    struct pt_pair pair; /* last: its data follows */
};

u32 pt_kernel_mode_counters;

/* A task's stack is under the task's own address, and its frames under those that follow. */
static struct pt_task_slots user_slots;

static const struct task_struct *frame_key(const struct task_struct *task, u32 depth)
{
    return (const void *)task + depth;
}

static struct user_frame *top_frame(const struct user_stack *stack)
{
    return stack ? stack->top : NULL;
}

static void pop_frame(struct user_stack *stack, struct user_frame *frame)
{
    stack->top = frame->caller;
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

    while (top_frame(stack))
        pop_frame(stack, stack->top);
    release_if_empty(stack);
}

static struct pt_hook free_hook = {.name = "sched_process_free", .callback = on_task_freed};

int pt_user_calls_create(size_t pair_size)
{
    pt_kernel_mode_counters = 0;
    for (u32 i = 0; i < pt_config.call_counters; i++)
        pt_kernel_mode_counters |= pt_config.counters[i].exclude & PT_EXCLUDE_KERNEL ? 0 : BIT(i);
    return pt_task_slots_create(&user_slots, offsetof(struct user_frame, pair) + pair_size)
               ?: pt_stack_layouts_create() ?: pt_hooks_attach(&free_hook, 1);
}

void pt_user_calls_destroy(void)
{
    pt_hooks_detach(&free_hook, 1);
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

/* Null if there is no room, which the kernel's own limit on the depth counts as. */
static struct user_frame *push_frame(struct user_stack **stack, const struct pt_user_entry *entry,
                                     const struct pt_process_probe *probe, bool is_tail_call)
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
    if (!frame)
        return NULL;
    *frame = (struct user_frame){*entry, probe, (*stack)->top, .is_tail_call = is_tail_call};
    (*stack)->top = frame;
    (*stack)->depth++;
    return frame;
}

/*
 * The kernel takes a turn of a loop for a tail call, and would soon reach its limit of depth. With the true
 * return address back in place, it forgets the earlier turn. But it would also forget a caller that jumped
 * here.
 */
static void pass_turn(struct user_stack *stack, const struct user_frame *call, struct pt_regs *registers)
{
    if (call->is_tail_call || current->utask->depth >= MAX_URETPROBE_DEPTH ||
        !set_user_return_address(registers, call->entry.return_address))
        push_frame(&stack, &call->entry, call->probe, true);
}

PT_FLATTEN u64 pt_user_call_enter(struct pt_cpu *cpu, const struct pt_process_probe *probe,
                                  struct pt_regs *registers, unsigned long trampoline)
{
    const struct pt_user_entry entry = {user_stack_pointer(registers), pt_user_return_address(registers),
                                        frame_pointer(registers), instruction_pointer(registers)};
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
        return pt_kernel_mode_counters;
    }
    if (!is_tail_call)
        abandon_frames(cpu, stack, entry.stack_pointer + 1);
    frame = push_frame(&stack, &entry, probe, is_tail_call);
    if (!frame) {
        release_if_empty(stack);
        pt_call_miss(cpu, probe->live, registers, PT_LOSS_MISSED_RETURNS);
        return PT_ALL_COUNTERS;
    }
    frame->is_followed = pt_call_enter(cpu, probe->live, registers, &frame->pair);
    /* The kernel is about to free what it kept for calls that never returned. */
    return !is_tail_call && current->utask->return_instances &&
                   current->utask->return_instances->stack <= entry.stack_pointer
               ? pt_kernel_mode_counters
               : 0;
}

noinline void pt_user_calls_abandon(struct pt_cpu *cpu)
{
    struct user_stack *stack = pt_task_slot_find(&user_slots, current);

    if (stack)
        stack->trampoline = 0;
    abandon_frames(cpu, stack, ULONG_MAX);
    release_if_empty(stack);
}

PT_FLATTEN void pt_user_call_leave(struct pt_cpu *cpu, const struct pt_process_probe *probe,
                                   unsigned long function, struct pt_regs *registers)
{
    const unsigned long stack_pointer = user_stack_pointer(registers) - RETURN_ADDRESS_SIZE;
    struct user_stack *stack = pt_task_slot_find(&user_slots, current);
    struct user_frame *frame = top_frame(stack);
    const bool is_clean = pt_follows_user_hit(cpu);
    /* A caller that jumped to its callee returns in the same trap. */
    const struct pt_trap *trap =
        frame && frame->returns_with_callee
            ? pt_trap_since_hit(cpu, &pt_user_traps.exits[PT_NESTED])
            : &pt_user_traps
                   .exits[frame && stack->depth == 1 + frame->is_tail_call ? PT_OUTERMOST : PT_NESTED];

    /* An interrupt between the two returns leaves some of the kernel's work in the call. */
    if (frame && frame->returns_with_callee && !is_clean)
        cpu->account.begin.missing |= pt_kernel_mode_counters;
    if (stack && stack->is_cold) {
        cpu->account.begin.missing |= pt_kernel_mode_counters;
        stack->is_cold = false;
    }
    pt_set_user_context(cpu, probe, function);
    /* What pt_call_return does first must be done before any frame is given up. */
    if (frame && (frame->entry.stack_pointer != stack_pointer || frame->probe != probe)) {
        pt_hit_advance(cpu, trap);
        abandon_frames(cpu, stack, stack_pointer);
        cpu->account.end = cpu->account.begin;
        trap = pt_trap_since_hit(cpu, &pt_user_traps.exits[PT_NESTED]);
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
            pt_stay_in_trap(cpu);
        }
    }
    if (unlikely(probe->is_specimen))
        pt_user_specimen_log(cpu, probe, true, is_clean);
    release_if_empty(stack);
}

#endif
