// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/counters.h"

#include "arch/interrupts.h"

#include <linux/ktime.h>
#include <linux/sched/clock.h>

u32 pt_distrusted_counters __read_mostly;
bool pt_tracers_were_lost;
u32 pt_clock_counters;
u64 pt_counters_start_ns;

/* Nothing bounds such an interrupt, so a step that had one is spoilt. */
static __always_inline void check_untraced_interrupts(struct pt_cpu *cpu, struct pt_reading *reading)
{
    const u32 count = pt_arch_untraced_interrupts(cpu->number);

    if (reading == &cpu->account.begin && count != cpu->untraced_interrupts) {
        reading->missing |= ~cpu->account.rules.keep_interrupts;
        cpu->met_untraced_interrupt = true;
    }
    cpu->untraced_interrupts = count;
}

/* A CPU's events start from 0 when it comes back online. Before that they read as missing, so no call mixes
 * the two. */
noinline void pt_counters_read_each(struct pt_cpu *cpu, struct pt_reading *reading)
{
    if (unlikely(!READ_ONCE(cpu->is_calibrated)))
        reading->missing = PT_ALL_COUNTERS;
    if (cpu->reads_clock) {
        const u64 now = reading->ns = cpu->reads_local_clock ? sched_clock() : ktime_get_mono_fast_ns();

        for (unsigned long left = cpu->clock_columns; left; left &= left - 1)
            reading->values[__ffs(left)] = now;
        if (unlikely(cpu->has_untraced_interrupts))
            check_untraced_interrupts(cpu, reading);
    }
    for (unsigned long left = cpu->event_columns; left; left &= left - 1)
        if (!pt_event_read(cpu, __ffs(left), &reading->values[__ffs(left)]))
            reading->missing |= left & -left;
}

pt_s64 pt_counter(struct pt_context *c, pt_u32 event)
{
    u32 counter = pt_config.script_events[event];
    unsigned long flags;
    u64 value = 0;

    if (pt_config.counters[counter].kind != PT_EVENT_CORE)
        return pt_clock_counters & BIT(counter) ? (s64)(ktime_get_mono_fast_ns() - pt_counters_start_ns) : 0;
    raw_local_irq_save(flags);
    if (!pt_event_read(__this_cpu_read(pt_cpus), counter, &value))
        c->state = PT_ABANDONED;
    value += __this_cpu_read(pt_cpus)->bases[counter];
    raw_local_irq_restore(flags);
    return (s64)value;
}
