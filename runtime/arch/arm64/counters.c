// SPDX-License-Identifier: GPL-2.0-only
#include "arch/counters.h"

#include <linux/string.h>

u64 pt_arch_counter_mask(const struct perf_event *event)
{
    const char *name = event->pmu->name ?: "";

    /* The architected PMU's driver names every model so. Apple's PMU has other registers. */
    if (!str_has_prefix(name, "armv8_") && !str_has_prefix(name, "armv9_"))
        return 0;
    /* The period of an event that only counts is half its range. One of 64 bits may be two counters. */
    return event->hw.sample_period == U32_MAX >> 1 ? U32_MAX : 0;
}
