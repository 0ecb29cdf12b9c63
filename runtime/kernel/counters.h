// SPDX-License-Identifier: GPL-2.0-only
/*
 * One pinned counter for each event and CPU, and the clocks. A counter of the CPU's own PMU is read directly,
 * if that agrees with the driver's read hook on every CPU. Any other is read through the hook.
 */
#pragma once

#include "arch/counters.h"
#include "kernel/cpu.h"

#include <linux/perf_event.h>

/* Context: process. It is created running, since only that shows whether the PMU has room for it. */
struct perf_event *pt_create_pinned_event(struct perf_event_attr *attr, u32 cpu,
                                          perf_overflow_handler_t handler, void *context);

/* Context: process. A counter that cannot be had is named in pt_config's answer. */
int pt_counters_create(void);
void pt_counters_destroy(void);
/* Takes the machine's running counts, which @total then gives. */
void pt_counters_take_totals(void);
void pt_counters_report(struct pt_status *status);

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
