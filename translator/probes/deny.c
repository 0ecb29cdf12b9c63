// SPDX-License-Identifier: GPL-2.0-only
/*
 * The runtime calls most of these while it reads counters. A probe there would fire inside the read, and its
 * cost would land in every figure.
 */
#include "probes/deny.h"

#include "base/alloc.h"

#include <fnmatch.h>

#define READS_COUNTERS "is part of reading a counter"
#define READS_CLOCK "is part of reading the clock"
#define RUNS_PROBES "is part of running a probe"
#define SWITCHES_STACKS "returns on another task's stack"

static const struct {
    const char *function, *reason;
} denied[] = {
    {"armpmu_read", READS_COUNTERS},
    {"armpmu_event_update", READS_COUNTERS},
    {"armv8pmu_read_*", READS_COUNTERS},
    {"read_pmevcntrn", READS_COUNTERS},
    {"x86_pmu_read", READS_COUNTERS},
    {"_x86_pmu_read", READS_COUNTERS},
    {"x86_perf_event_update", READS_COUNTERS},
    {"intel_pmu_read_event", READS_COUNTERS},
    {"intel_pmu_update", READS_COUNTERS},
    {"*_update_topdown_event", READS_COUNTERS},
    {"native_read_pmc", READS_COUNTERS},
    {"perf_swevent_read", READS_COUNTERS},
    {"cpu_clock_event_read", READS_COUNTERS},
    {"task_clock_event_read", READS_COUNTERS},

    {"ktime_get_*_fast_ns", READS_CLOCK},
    {"sched_clock", READS_CLOCK},
    {"sched_clock_cpu", READS_CLOCK},
    {"sched_clock_local", READS_CLOCK},
    {"local_clock", READS_CLOCK},
    {"native_sched_clock", READS_CLOCK},
    {"read_tsc", READS_CLOCK},
    {"read_hpet", READS_CLOCK},
    {"acpi_pm_read", READS_CLOCK},
    {"jiffies_read", READS_CLOCK},
    {"kvm_clock_get_cycles", READS_CLOCK},
    {"kvm_*clock_read", READS_CLOCK},
    {"pvclock_clocksource_read*", READS_CLOCK},
    {"arch_counter_read", READS_CLOCK},
    {"arch_counter_get_cnt*", READS_CLOCK},

    {"*kprobe*", RUNS_PROBES},
    {"*kretprobe*", RUNS_PROBES},
    {"*rethook*", RUNS_PROBES},
    {"*objpool*", RUNS_PROBES},
    {"aggr_p*_handler", RUNS_PROBES},
    {"opt_pre_handler", RUNS_PROBES},
    {"optimized_callback", RUNS_PROBES},
    {"ftrace_*caller*", RUNS_PROBES},
    {"*ftrace_ops_*_func", RUNS_PROBES},

    {"__switch_to*", SWITCHES_STACKS},
    {"cpu_switch_to", SWITCHES_STACKS},
    {"__traceiter_sched_switch", "returns after the counters have passed to the next task"},
};

const char *deny_reason(const char *module, const char *function)
{
    if (module && (fnmatch("pmtap_[0-9a-f][0-9a-f][0-9a-f][0-9a-f]*", module, 0) == 0 ||
                   fnmatch("pmtap_run_*", module, 0) == 0))
        return "belongs to pmtap";
    for (size_t i = 0; i < COUNT_OF(denied); i++)
        if (fnmatch(denied[i].function, function, 0) == 0)
            return denied[i].reason;
    return NULL;
}
