// SPDX-License-Identifier: GPL-2.0-only
#include "loader/scales.h"

#include <math.h>

static uint64_t scaled(uint64_t count, double scale)
{
    const long double product = roundl((long double)count * scale);
    return product < (long double)UINT64_MAX ? (uint64_t)product : UINT64_MAX - 1;
}

/* Under a small scale, neighbours come to hold the same values. */
static void scale_histogram(struct figures *figures, double scale)
{
    struct bucket *buckets = figures->histogram.items;
    size_t kept = 0;
    VEC_EACH(old, &figures->histogram) {
        const struct bucket bucket = {scaled(old->low, scale), scaled(old->high, scale), old->count};
        if (kept && bucket.low <= buckets[kept - 1].high) {
            buckets[kept - 1].high = bucket.high;
            buckets[kept - 1].count += bucket.count;
        } else {
            buckets[kept++] = bucket;
        }
    }
    figures->histogram.count = kept;
}

static void scale_figures(struct figures *figures, double scale)
{
    uint64_t *const counts[] = {&figures->total, &figures->self, &figures->raw_total,
                                &figures->min,   &figures->max,  &figures->in_interrupts,
                                &figures->p50,   &figures->p99,  &figures->noise};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        *counts[i] = scaled(*counts[i], scale);
    figures->mean *= scale;
    figures->stddev *= scale;
    scale_histogram(figures, scale);
}

/* The values may be shared with the next profile of the run. */
static void scale_call(struct profile *profile, struct logged_call *call, size_t event, double scale)
{
    call->values = arena_copy(&profile->arena, call->values, profile->events.count * sizeof(*call->values));
    call->values[event] = scaled(call->values[event], scale);
}

static void scale_correction(struct correction *correction, double scale)
{
    *correction = (struct correction){.inner = llround((double)correction->inner * scale),
                                      .outer = llround((double)correction->outer * scale),
                                      .spread = scaled(correction->spread, scale),
                                      .lone = llround((double)correction->lone * scale)};
}

void profile_scale(struct profile *profile, size_t event, double scale)
{
    VEC_EACH(row, &profile->rows)
        scale_figures(&row->figures[event], scale);
    VEC_EACH(path, &profile->paths) {
        path->total[event] = scaled(path->total[event], scale);
        path->self[event] = scaled(path->self[event], scale);
    }
    VEC_EACH(call, &profile->log)
        scale_call(profile, call, event, scale);
    VEC_EACH(slow, &profile->slowest) {
        scale_call(profile, &slow->call, event, scale);
        VEC_EACH(callee, &slow->callees)
            scale_call(profile, callee, event, scale);
    }
    VEC_EACH(calibration, &profile->calibrations)
        scale_correction(&calibration->corrections[event], scale);
}
