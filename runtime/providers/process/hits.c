// SPDX-License-Identifier: GPL-2.0-only
/* The way from a uprobe to a site's handlers. */
#include "providers/process/frames.h"

#include "kernel/mappings.h"

#include <linux/mm.h>
#include <linux/prctl.h>
#include <linux/sched/signal.h>
#ifdef CONFIG_X86_64
#include <asm/prctl.h>
#endif

#ifdef CONFIG_UPROBES

/* Work for after a hit, when it may sleep. These go above the bits of the counters that the hit has spoilt.
 */
#define MUST_UNWIND BIT_ULL(32)
#define MUST_DECLINE BIT_ULL(33)
#define MUST_LOOK_UP BIT_ULL(34)

struct pt_user_traps pt_user_traps;
static DEFINE_PER_CPU(u64, last_user_step);

static bool runs_program(const struct mm_struct *mm, const struct dentry *wanted)
{
    const struct file *program;
    bool is_wanted;

    rcu_read_lock();
    program = rcu_dereference(mm->exe_file);
    /* A process that is starting a program maps its loader before it has a name. */
    is_wanted = !program || program->f_path.dentry == wanted;
    rcu_read_unlock();
    return is_wanted;
}

static bool wants_process(const struct pt_process_probe *probe, const struct mm_struct *mm, pid_t pid)
{
    return (!probe->program.dentry || runs_program(mm, probe->program.dentry)) &&
           (!pid ||
            ((!probe->pid || pid == probe->pid) && (!probe->is_only_for_target || pt_in_target_set(pid))));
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

static noinline void miss_user_call(struct pt_cpu *cpu, const struct pt_process_probe *probe,
                                    struct pt_regs *registers)
{
    /* Without its return, a call cannot be told from a turn of the loop. */
    if (probe->loops)
        cpu->worker.losses[PT_LOSS_OTHER_STACK] += pt_site_is_armed(probe->live);
    else
        pt_call_miss(cpu, probe->live, registers, PT_LOSS_OTHER_STACK);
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

/* An unwinder hands dl_iterate_phdr the address that it is looking for, in one of the first words of its
 * data. */
static noinline bool asks_about_code(const struct pt_regs *registers)
{
#ifdef CONFIG_X86_64
    const unsigned long __user *data = (const void __user *)registers->si;
#else
    const unsigned long __user *data = (const void __user *)registers->regs[1];
#endif
    struct pt_mapping mapping;
    unsigned long word;

    for (u32 i = 0; i < 4 && !copy_from_user_nofault(&word, data + i, sizeof(word)); i++)
        if (pt_mapping_find(word, &mapping) && mapping.is_code)
            return true;
    return false;
}

/* Sets the layout, unless an earlier hit of this trap has had it looked up. */
static noinline PT_FLATTEN u64 enter_user_site(struct pt_cpu *cpu, const struct pt_process_probe *probe,
                                               struct pt_regs *registers, struct pt_stack_layout *layout,
                                               bool is_looked_up)
{
    const bool is_clean = pt_follows_user_hit(cpu), has_return = probe->uprobe.consumer.ret_handler;
    const enum pt_user_call call = !has_return             ? PT_ENTRY_ONLY
                                   : current->utask->depth ? PT_NESTED
                                                           : PT_OUTERMOST;
    struct pt_trap *trap = &pt_user_traps.entries[call][instruction_kind(probe)];
    u64 spoilt = current->mm->uprobes_state.xol_area ? 0 : pt_kernel_mode_counters;
    bool is_wanted;

    if (unlikely(is_looked_up) && !is_clean)
        cpu->account.begin.missing |= pt_kernel_mode_counters;
    pt_hit_advance(cpu, unlikely(is_looked_up) ? pt_trap_since_hit(cpu, trap) : trap);
    if ((has_return || probe->unwinds) && !is_looked_up &&
        !pt_stack_layout_recall(user_stack_pointer(registers), layout)) {
        pt_stay_in_trap(cpu);
        return MUST_LOOK_UP;
    }
    if (may_step_again(probe))
        __this_cpu_write(last_user_step, user_step_of(probe));
    if (unlikely(probe->is_specimen))
        pt_user_specimen_log(cpu, probe, false, is_clean && !is_looked_up);
    pt_set_user_context(cpu, probe, instruction_pointer(registers));
    /* A process that is not wanted may have inherited the probes, and needs the same care. */
    is_wanted = wants_process(probe, current->mm, current->tgid);
    if (unlikely(probe->unwinds) && (!probe->lists_files || asks_about_code(registers))) {
        pt_user_calls_abandon(cpu);
        spoilt |= MUST_UNWIND;
    }
    if (has_return && unlikely(!layout->is_own || has_shadow_stack())) {
        if (is_wanted)
            miss_user_call(cpu, probe, registers);
        return spoilt | pt_kernel_mode_counters | MUST_DECLINE;
    }
    if (is_wanted && has_return)
        spoilt |= pt_user_call_enter(cpu, probe, registers, layout->trampoline);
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
        pt_restore_calls(current, layout.trampoline, NULL);
    /* This answer also keeps the kernel from replacing the address. Before Linux 6.12 it takes the probe
     * away. */
    if (work & MUST_DECLINE && has_shadow_stack())
        return UPROBE_HANDLER_REMOVE;
    if (work & MUST_DECLINE)
        pt_return_decline(registers);
    return 0;
}

static int on_user_return(struct uprobe_consumer *consumer, unsigned long function,
                          struct pt_regs *registers PT_UPROBE_SESSION)
{
    struct pt_hit hit;

    if (pt_hit_begin(&hit)) {
        pt_user_call_leave(hit.cpu, process_probe_of(consumer), function, registers);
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
