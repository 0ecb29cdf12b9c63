// SPDX-License-Identifier: GPL-2.0-only
/*
 * A sampler's companion: a second counter of its event on its CPU, which takes no samples.
 *
 * perf stops a throttled sampler's own count, so only the companion knows how many samples were lost. It is
 * not pinned, so it takes a counter from nobody, and a sampler can do without it.
 */
#pragma once

#include <linux/perf_event.h>

struct pt_companion {
    struct perf_event *event; /* may be NULL */
    bool paces;               /* see pace_sampler() */
    bool is_throttled, has_start;
    u64 start, period; /* its count, and the sampler's period, when the sampler was throttled */
};

/* What throttling has cost. */
struct pt_lost_samples {
    u64 count;
    bool is_lower_bound; /* the companion did not count all of the time */
};

/* Context: process. */
void pt_companion_open(struct pt_companion *companion, const struct perf_event *sampler);
/* Context: process, once the sampler is released. Gives what was lost since the last sample. */
struct pt_lost_samples pt_companion_close(struct pt_companion *companion);
/* Context: the sampler's overflow handler. Gives what was lost since the sample before. */
struct pt_lost_samples pt_companion_follow(struct pt_companion *companion, const struct perf_event *sampler);
