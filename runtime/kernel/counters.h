// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reads the counters that kernel/events.h opens, and the clocks. A counter of the CPU's own PMU is read
 * directly, if that agrees with the driver's read hook on every CPU. Any other is read through the hook.
 */
#pragma once

#include "arch/counters.h"
#include "kernel/cpu.h"

#include <linux/perf_event.h>

extern u32 pt_clock_counters; /* those whose value is the time */
extern u64 pt_counters_start_ns;

/* While this has their bits, every reading lacks them. */
extern u32 pt_distrusted_counters;
/* It had them for longer than a moment, because other tracers' probes could not all be followed. */
extern bool pt_tracers_were_lost;

/*
 * The event must not be stopped. Both drivers mark it so before they take its counter away, be it to move it,
 * to idle or to go offline. False if an NMI updated the event meanwhile, which leaves `value` wrong.
 */
static __always_inline bool pt_counter_read_directly(const struct pt_cpu *cpu, const struct perf_event *event,
                                                     u64 *value)
{
    const u64 count = local64_read(&event->count);

    *value = count + pt_arch_counter_growth(event, &cpu->counter_mask);
    if (!PT_ARCH_COUNTERS_OVERFLOW_BY_NMI)
        return true;
    /* A plain read, which the comparison can make itself. */
    barrier();
    return count == event->count.a.a.counter;
}

static __always_inline bool pt_event_is_counting_on(const struct perf_event *event, const struct pt_cpu *cpu)
{
    return READ_ONCE(event->oncpu) == (int)cpu->number && !(event->hw.state & PERF_HES_STOPPED);
}

/* What perf_event_read_local does; that is not exported. */
static __always_inline u64 pt_event_read_through_hook(struct perf_event *event)
{
    event->pmu->read(event);
    return local64_read(&event->count);
}

static __always_inline bool pt_event_read(const struct pt_cpu *cpu, unsigned long counter, u64 *value)
{
    struct perf_event *event = READ_ONCE(cpu->events[counter]);

    if (unlikely(!event || !pt_event_is_counting_on(event, cpu)))
        return false;
    if (!(cpu->direct_counters >> counter & 1) || !pt_counter_read_directly(cpu, event, value))
        *value = pt_event_read_through_hook(event);
    return true;
}

/* For pt_counters_read. It adds to `missing`. */
void pt_counters_read_each(struct pt_cpu *cpu, struct pt_reading *reading);

/*
 * Reads those that follow calls, always in the same number of steps. Context: any, with the CPU claimed.
 *
 * Most runs read two counters directly, and no clock. In any other run direct_pair is a stopped event twice,
 * so that one test serves for both.
 */
static __always_inline void pt_counters_read(struct pt_cpu *cpu, struct pt_reading *reading)
{
    const struct perf_event *first = READ_ONCE(cpu->direct_pair[0]), *second = READ_ONCE(cpu->direct_pair[1]);

    /* First, since an NMI may add to it. */
    WRITE_ONCE(reading->missing, READ_ONCE(pt_distrusted_counters));
    if (unlikely((first->hw.state | second->hw.state) & PERF_HES_STOPPED) ||
        unlikely(!pt_counter_read_directly(cpu, first, &reading->values[0])) ||
        unlikely(!pt_counter_read_directly(cpu, second, &reading->values[1])))
        pt_counters_read_each(cpu, reading);
}

/* The same, for --slowest, whose third counter is the clock. Returns whether that is still to be read. */
static __always_inline bool pt_counters_read_but_clock(struct pt_cpu *cpu, struct pt_reading *reading)
{
    const struct perf_event *first = READ_ONCE(cpu->timed_pair[0]), *second = READ_ONCE(cpu->timed_pair[1]);

    if ((first->hw.state | second->hw.state) & PERF_HES_STOPPED) {
        pt_counters_read(cpu, reading);
        return false;
    }
    WRITE_ONCE(reading->missing, READ_ONCE(pt_distrusted_counters));
    if (likely(pt_counter_read_directly(cpu, first, &reading->values[0])) &&
        likely(pt_counter_read_directly(cpu, second, &reading->values[1])))
        return true;
    pt_counters_read_each(cpu, reading);
    return false;
}

static __always_inline void pt_counters_read_clock(struct pt_reading *reading)
{
    reading->values[2] = reading->ns = ktime_get_mono_fast_ns();
}
