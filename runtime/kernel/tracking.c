// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/tracking.h"

#include "arch/arch.h"
#include "kernel/counters.h"
#include "kernel/hooks.h"
#include "kernel/task_slots.h"

#include <linux/interrupt.h>
#include <trace/events/irq.h>
#include <trace/events/sched.h>

/*
 * A running task's ledger is in its CPU's account, so a call that never sleeps touches nothing shared. That
 * of a task which is switched out waits here. The scheduler orders a task's switch out before its next switch
 * in.
 */
static struct pt_task_slots ledgers;

/* The hooks are never preempted, and an interrupt leaves the answer as it found it. */
static __always_inline bool is_idle(void)
{
    return raw_cpu_read(pt_cpus)->account.is_idle;
}

static noinline void switch_ledgers(struct task_struct *prev, struct task_struct *next,
                                    unsigned int prev_state)
{
    const struct pt_ledger *stored;
    unsigned long flags;
    struct pt_cpu *cpu = pt_cpu_claim(&flags);

    if (!cpu)
        return;
    if (pt_task_has_calls(&cpu->account)) {
        pt_counters_read(cpu, &cpu->begin);
        pt_settle(cpu);
        pt_task_suspend(&cpu->account, &cpu->begin,
                        prev_state == TASK_DEAD ? NULL : pt_task_slot_claim(&ledgers, prev));
    }
    stored = pt_task_slot_find(&ledgers, next);
    if (stored) {
        pt_task_restore(&cpu->account, stored);
        pt_task_slot_release(&ledgers, stored);
        pt_counters_read(cpu, &cpu->end);
        pt_task_resume(&cpu->account, &cpu->end);
    }
    pt_cpu_release(cpu, flags);
}

static noinline void on_switch(void *data, bool preempt, struct task_struct *prev, struct task_struct *next,
                               unsigned int prev_state)
{
    /* Both are asked, so that the way to switch_ledgers has one length. */
    const bool has_calls = !is_idle(), may_have_calls = pt_task_slot_is_possible(&ledgers, next);

    if (has_calls | may_have_calls)
        switch_ledgers(prev, next, prev_state);
}

void pt_tracking_rehearse_switch(void)
{
    on_switch(NULL, false, current, current, TASK_RUNNING);
}

static noinline void push_interrupt(enum pt_source source)
{
    unsigned long flags;
    struct pt_cpu *cpu = pt_cpu_claim(&flags);

    if (!cpu)
        return;
    if (pt_interrupt_enter_reads(&cpu->account))
        pt_counters_read(cpu, &cpu->begin);
    pt_settle(cpu);
    pt_interrupt_enter(&cpu->account, source, in_serving_softirq(), &cpu->begin);
    pt_cpu_release(cpu, flags);
}

static noinline void pop_interrupt(enum pt_level_kind kind)
{
    unsigned long flags;
    struct pt_cpu *cpu = pt_cpu_claim(&flags);

    if (!cpu)
        return;
    if (pt_interrupt_exit_reads(&cpu->account))
        pt_counters_read(cpu, &cpu->end);
    pt_interrupt_exit(&cpu->account, kind, &cpu->end);
    pt_cpu_release(cpu, flags);
}

static __always_inline void enter_interrupt(enum pt_source source)
{
    if (!is_idle())
        push_interrupt(source);
}

static __always_inline void exit_interrupt(enum pt_level_kind kind)
{
    if (!is_idle())
        pop_interrupt(kind);
}

static void on_irq_entry(void *data, int irq, struct irqaction *action)
{
    /* Where there is no local timer, the tick comes from a device. */
    enter_interrupt(action->flags & __IRQF_TIMER ? PT_TIMER : PT_DEVICE);
}

static void on_irq_exit(void *data, int irq, struct irqaction *action, int result)
{
    exit_interrupt(PT_HARD_INTERRUPT);
}

static void on_vector_entry(void *data, int vector)
{
    enter_interrupt((uintptr_t)data);
}

static void on_vector_exit(void *data, int vector)
{
    exit_interrupt(PT_HARD_INTERRUPT);
}

static void on_softirq_entry(void *data, unsigned int vector)
{
    enter_interrupt(PT_SOFTIRQ);
}

static void on_softirq_exit(void *data, unsigned int vector)
{
    exit_interrupt(PT_SOFT_INTERRUPT);
}

#define VECTOR_HOOKS(vector, source)                                         \
    {.name = #vector "_exit", .callback = on_vector_exit, .optional = true}, \
        {.name = #vector "_entry", .callback = on_vector_entry, .data = (void *)(source), .optional = true},

/* Each exit comes before its entry, so that no level is entered and never left. */
static struct pt_hook hooks[] = {
    {.name = "sched_switch", .callback = on_switch},
    {.name = "irq_handler_exit", .callback = on_irq_exit},
    {.name = "irq_handler_entry", .callback = on_irq_entry},
    PT_ARCH_INTERRUPT_VECTORS(VECTOR_HOOKS)
    /* These two stay last. */
    {.name = "softirq_exit", .callback = on_softirq_exit},
    {.name = "softirq_entry", .callback = on_softirq_entry},
};

/* With PREEMPT_RT a softirq is a task's own work, and can be preempted like any other. */
#define HOOK_COUNT (ARRAY_SIZE(hooks) - (IS_ENABLED(CONFIG_PREEMPT_RT) ? 2 : 0))

int pt_tracking_start(void)
{
    /* Registration is untyped, so these check the callbacks against the kernel's declarations. */
    check_trace_callback_type_sched_switch(on_switch);
    check_trace_callback_type_irq_handler_entry(on_irq_entry);
    check_trace_callback_type_irq_handler_exit(on_irq_exit);
    check_trace_callback_type_softirq_entry(on_softirq_entry);
    check_trace_callback_type_softirq_exit(on_softirq_exit);
    (void)on_vector_entry, (void)on_vector_exit;

    if (!pt_config.call_counters)
        return 0;
    return pt_task_slots_create(&ledgers, pt_ledger_size(pt_config.call_counters))
               ?: pt_hooks_attach(hooks, HOOK_COUNT);
}

void pt_tracking_stop(void)
{
    pt_hooks_detach(hooks, HOOK_COUNT);
}
