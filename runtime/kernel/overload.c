// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/overload.h"

#include <linux/math64.h>
#include <linux/time64.h>

static u64 ticks_in(u64 ns)
{
    return mul_u64_u32_div(ns, pt_arch_ticks_per_ms(), NSEC_PER_MSEC);
}

/* A CPU's first hit comes here too, with `load_since` 0, and starts its count. */
noinline void pt_overload_judge(struct pt_cpu *cpu)
{
    const struct pt_limits *limits = &pt_script.limits;
    const u64 now = pt_arch_ticks(), threshold = ticks_in(limits->overload_ns),
              passed = now - cpu->load_since;
    /* One long handler can overshoot the interval, and is then judged by its share of the time. */
    const u64 spent = threshold + cpu->load,
              allowed =
                  max(threshold, passed / 1024 * (1024 * limits->overload_ns / limits->overload_interval_ns));

    if (threshold && cpu->load_since && spent >= allowed && READ_ONCE(pt_running))
        pt_session_halt(
            "STP_OVERLOAD_THRESHOLD exceeded: the probes took too much of one CPU (probe less, raise it "
            "with -D, or turn the guard off with -DSTP_NO_OVERLOAD)");
    cpu->load = threshold ? -(s64)threshold : S64_MIN / 2;
    cpu->load_since = now;
}
