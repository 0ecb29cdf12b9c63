// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <linux/perf_event.h>

/*
 * Which of a sample's fields can be read. Linux 6.1, "perf: Add sample_flags to indicate the PMU-filled
 * sample data". Before it, all but the callchain start as 0, null or "not available".
 */
static inline u64 filled_sample_fields(const struct perf_event *event, const struct perf_sample_data *data)
{
#ifdef HAVE_SAMPLE_FLAGS
    return data->sample_flags;
#else
    const u64 asked = event->attr.sample_type,
              early_chain = PERF_SAMPLE_CALLCHAIN | __PERF_SAMPLE_CALLCHAIN_EARLY;

    return (asked & early_chain) == early_chain ? asked : asked & ~(u64)PERF_SAMPLE_CALLCHAIN;
#endif
}

/* Linux 5.12 made it a union, which starts with the whole. */
static inline u64 sample_weight(const struct perf_sample_data *data)
{
    return *(const u64 *)&data->weight;
}
