// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/tracking.h"

#include "arch/arch.h"
#include "kernel/dummy_tracepoint.h"
#include "kernel/hit.h"
#include "kernel/hooks.h"
#include "kernel/task_slots.h"

#include <linux/interrupt.h>
#include <trace/events/irq.h>
#include <trace/events/sched.h>

/*
 * A running task's accumulator is in its CPU's account, so a call that never sleeps touches nothing shared.
 * That of a task which is switched out waits here. The scheduler orders a task's switch out before its next
 * switch in.
 */
static struct pt_task_slots accumulators;

/* The hooks are never preempted, and an interrupt leaves the answer as it found it. */
static __always_inline bool is_watching(void)
{
    return raw_cpu_read(pt_cpus)->account.watching;
}

static noinline void exchange_accumulators(struct pt_cpu *cpu, struct task_struct *prev,
                                           struct task_struct *next, unsigned int prev_state)
{
    struct pt_account *account = &cpu->account;
    const bool has_reading = account->watching,
               is_kept = pt_task_has_calls(account) && prev_state != TASK_DEAD;
    const struct pt_accumulator *stored;

    cpu->due_softirqs.vectors = 0;
    pt_task_suspend(account, is_kept ? pt_task_slot_claim(&accumulators, prev) : NULL);
    stored = pt_task_slot_find(&accumulators, next);
    if (!stored)
        return;
    if (!has_reading)
        pt_counters_read(cpu, &account->begin);
    pt_task_resume(account, stored);
    pt_task_slot_release(&accumulators, stored);
}

static noinline void hit_switch(struct task_struct *prev, struct task_struct *next, unsigned int prev_state)
{
    struct pt_hit hit;

    if (!pt_hit_begin(&hit))
        return;
    pt_hit_advance(hit.cpu, pt_trap_for(hit.cpu->traps.switch_hook, hit.flags));
    exchange_accumulators(hit.cpu, prev, next, prev_state);
    pt_hit_end(&hit);
}

static void on_switch(void *data, PT_SWITCH_PARAMETERS)
{
    struct pt_cpu *cpu = raw_cpu_read(pt_cpus);
    u32 may_have_calls = cpu->account.watching | pt_task_slot_candidates(&accumulators, next);

    /* One branch for both tasks, so that the way to hit_switch has one length. */
    OPTIMIZER_HIDE_VAR(may_have_calls);
    cpu->frames_start = 0;
    if (may_have_calls)
        hit_switch(prev, next, PT_SWITCH_STATE);
}

/* For an interrupt's hooks. It may have come inside the softirq's tracepoint, which raises the count. */
static bool is_past_last_softirq(const struct pt_due_softirqs *due)
{
    const u32 raised = (preempt_count() & PREEMPT_MASK) - due->preempt;

    return due->have_begun && !due->is_running_one && !due->vectors && in_serving_softirq() &&
           raised <= IS_ENABLED(CONFIG_PREEMPT_COUNT);
}

static void enter_hard(struct pt_cpu *cpu, enum pt_level_kind kind, const struct pt_residue *residue)
{
    const bool in_softirq = preempt_count() & PT_IN_SOFTIRQ;
    const struct pt_interrupt interrupt = {
        kind, in_softirq, pt_residue_for_held_locks(cpu, residue),
        in_softirq && cpu->due_softirqs.vectors ? &cpu->traps.longest_way_out : NULL,
        is_past_last_softirq(&cpu->due_softirqs)};

    pt_interrupt_enter(&cpu->account, &interrupt);
}

static const struct pt_hard_residues *hard_residues(const struct pt_cpu *cpu)
{
    return preempt_count() & PT_IN_SOFTIRQ ? &cpu->traps.hard_in_softirq : &cpu->traps.hard;
}

static void enter_vector(struct pt_cpu *cpu, unsigned long is_timer)
{
    enter_hard(cpu, PT_HARD_INTERRUPT, is_timer ? &hard_residues(cpu)->timer : &hard_residues(cpu)->per_cpu);
}

/* Where there is no local timer, the tick comes from a device. */
static void enter_irq(struct pt_cpu *cpu, unsigned long action)
{
    const unsigned int flags = ((const struct irqaction *)action)->flags;

    if (flags & (__IRQF_TIMER | IRQF_PERCPU))
        enter_vector(cpu, flags & __IRQF_TIMER);
    else
        enter_hard(cpu, PT_HARD_INTERRUPT, &hard_residues(cpu)->device);
}

/* The kernel either runs these next, or wakes ksoftirqd for them. */
static void take_softirqs_left(struct pt_cpu *cpu)
{
    struct pt_due_softirqs *due = &cpu->due_softirqs;

    due->vectors = local_softirq_pending();
    due->may_be_deferred = due->vectors && !cpu->trial_log;
    if (due->may_be_deferred)
        pt_account_expect_deferral(&cpu->account);
}

/*
 * Softirqs that an interrupt runs on its way out are part of that way, and so is all that lies between them.
 * Those that a task runs, as when it enables them, leave only their handlers out of its calls.
 */
static void exit_irq(struct pt_cpu *cpu, unsigned long unused)
{
    pt_interrupt_exit(&cpu->account, PT_HARD_INTERRUPT);
    if (IS_ENABLED(CONFIG_PREEMPT_RT))
        return;
    if (!softirq_count())
        cpu->due_softirqs = (struct pt_due_softirqs){local_softirq_pending(), preempt_count() & PREEMPT_MASK,
                                                     cpu->account.levels[0].accumulator.epoch};
    /* With "threadirqs" no way out runs softirqs, so calibration has met none. */
    if (softirq_count() ? is_past_last_softirq(&cpu->due_softirqs) : !cpu->traps.softirq.is_known)
        take_softirqs_left(cpu);
}

static void enter_softirq(struct pt_cpu *cpu, unsigned long vector)
{
    struct pt_due_softirqs *due = &cpu->due_softirqs;
    struct pt_interrupt interrupt = {PT_SOFT_INTERRUPT, true};

    /* The kernel may have left them to a thread. A task that enables them has its own count raised. */
    due->is_running_one = due->vectors && due->preempt == (preempt_count() & PREEMPT_MASK);
    due->vectors &= due->is_running_one ? -BIT(vector + 1) : 0;
    if (due->is_running_one) {
        interrupt.residue = due->have_begun ? NULL : pt_residue_for_held_locks(cpu, &cpu->traps.softirq);
        interrupt.longest_way = &cpu->traps.longest_way_out;
        if (due->may_be_deferred)
            pt_account_cancel_deferral(&cpu->account);
    }
    due->have_begun = due->is_running_one;
    due->may_be_deferred = false;
    pt_interrupt_enter(&cpu->account, &interrupt);
}

static void exit_softirq(struct pt_cpu *cpu, unsigned long vector)
{
    struct pt_due_softirqs *due = &cpu->due_softirqs;

    pt_interrupt_exit(&cpu->account, PT_SOFT_INTERRUPT);
    if (due->is_running_one && !due->vectors)
        take_softirqs_left(cpu);
    due->is_running_one = false;
}

/* One way for all of them, so that they share a trap. */
static noinline __noclone void hit_interrupt(unsigned long argument,
                                             void (*follow)(struct pt_cpu *cpu, unsigned long argument))
{
    struct pt_hit hit;

    if (!pt_hit_begin(&hit))
        return;
    pt_hit_advance(hit.cpu, pt_trap_for(hit.cpu->traps.interrupt_hook, hit.flags));
    follow(hit.cpu, argument);
    pt_hit_end(&hit);
}

static void on_irq_entry(void *data, int irq, struct irqaction *action)
{
    if (is_watching())
        hit_interrupt((unsigned long)action, enter_irq);
}

static void on_irq_exit(void *data, int irq, struct irqaction *action, int result)
{
    if (is_watching())
        hit_interrupt(irq, exit_irq);
}

static __maybe_unused void on_vector_entry(void *is_timer, int vector)
{
    if (is_watching())
        hit_interrupt((unsigned long)is_timer, enter_vector);
}

static __maybe_unused void on_vector_exit(void *data, int vector)
{
    if (is_watching())
        hit_interrupt(vector, exit_irq);
}

static void on_softirq_entry(void *data, unsigned int vector)
{
    if (is_watching())
        hit_interrupt(vector, enter_softirq);
}

static void on_softirq_exit(void *data, unsigned int vector)
{
    if (is_watching())
        hit_interrupt(vector, exit_softirq);
}

/* An NMI may come in the middle of a hit, on either side of a reading. */
static void on_nmi(bool is_entry)
{
    struct pt_hit hit;

    if (!is_watching())
        return;
    if (!pt_hit_begin(&hit)) {
        pt_spoil_step();
        return;
    }
    pt_hit_advance(hit.cpu, &pt_no_trap);
    hit.cpu->met_nmi |= !hit.cpu->trial_log;
    if (is_entry)
        enter_hard(hit.cpu, PT_NMI, &hit.cpu->traps.nmi);
    else
        pt_interrupt_exit(&hit.cpu->account, PT_NMI);
    pt_hit_end(&hit);
}

/* Other tracers' callbacks then count as the interrupt's. The exit comes first, so that no level is never
 * left. */
#define INTERRUPT_HOOKS(prefix, on_entry, on_exit, ...)                                         \
    {.name = prefix "_exit", .callback = on_exit, .priority = PT_LAST_CALLBACK, ##__VA_ARGS__}, \
        {.name = prefix "_entry", .callback = on_entry, .priority = PT_FIRST_CALLBACK, ##__VA_ARGS__},

#define VECTOR_HOOKS(vector, is_timer) \
    INTERRUPT_HOOKS(#vector, on_vector_entry, on_vector_exit, .data = (void *)(is_timer), .optional = true)

// clang-format off
static struct pt_hook hooks[] = {
    {.name = "sched_switch", .callback = on_switch},
    INTERRUPT_HOOKS("irq_handler", on_irq_entry, on_irq_exit)
    PT_ARCH_INTERRUPT_VECTORS(VECTOR_HOOKS)
    /* These two stay last. */
    INTERRUPT_HOOKS("softirq", on_softirq_entry, on_softirq_exit)
};
// clang-format on

/* With PREEMPT_RT a softirq is a task's own work. */
#define HOOK_COUNT (ARRAY_SIZE(hooks) - (IS_ENABLED(CONFIG_PREEMPT_RT) ? 2 : 0))

int pt_tracking_start(void)
{
    /* Registration is untyped, so these check the callbacks against the kernel's declarations. */
    check_trace_callback_type_sched_switch(on_switch);
    check_trace_callback_type_irq_handler_entry(on_irq_entry);
    check_trace_callback_type_irq_handler_exit(on_irq_exit);
    check_trace_callback_type_softirq_entry(on_softirq_entry);
    check_trace_callback_type_softirq_exit(on_softirq_exit);

    if (!pt_config.call_counters)
        return 0;
    return pt_task_slots_create(&accumulators, pt_accumulator_size(pt_config.call_counters))
               ?: pt_hooks_attach(hooks, HOOK_COUNT) ?: PT_FALLIBLE(pt_arch_watch_nmis(on_nmi));
}

PT_DEFINE_DUMMY_TRACEPOINT(switch, TP_PROTO(PT_SWITCH_PARAMETERS), TP_ARGS(PT_SWITCH_ARGUMENTS),
                           bool preempt = false;
                           struct task_struct *prev = current, *next = current;
                           unsigned int prev_state = TASK_RUNNING; PT_KEEP(preempt); PT_KEEP(prev);
                           PT_KEEP(next); PT_KEEP(prev_state))
PT_DEFINE_DUMMY_TRACEPOINT(softirq, TP_PROTO(unsigned int a), TP_ARGS(a), unsigned int a = 0; PT_KEEP(a))

/* The task is switched for itself, and a softirq that never began ends. */
int pt_tracking_calibrate(void)
{
    return pt_calibrate_callback(&dummy_switch, on_switch, NULL, PT_SWITCH_HOOK)
               ?: pt_calibrate_callback(&dummy_softirq, on_softirq_exit, NULL, PT_INTERRUPT_HOOK);
}

void pt_tracking_stop(void)
{
    pt_arch_unwatch_nmis();
    pt_hooks_detach(hooks, HOOK_COUNT);
}
