// SPDX-License-Identifier: GPL-2.0-only
/* Statistics: the values of `<<<`. */
#pragma once

#include "abi/context.h"

enum pt_histogram_kind {
    PT_NO_HISTOGRAM,
    PT_HISTOGRAM_LOG,
    PT_HISTOGRAM_LINEAR,
};

/* Bucket 64 is 0; 64 + n holds the positive numbers of n bits, and 64 - n their negatives. */
#define PT_LOG_BUCKETS 128
/* Linear: (high - low) / step + 3 buckets, the first for what is below `low` and the last for the rest. */
#define PT_MAX_BUCKETS 1024

/* The empty buckets that are shown on each side of a used one. A negative margin shows all between the
 * outermost. */
#define PT_USUAL_MARGIN 2

struct pt_stat_shape {
    pt_u32 histogram; /* enum pt_histogram_kind */
    pt_u32 buckets;
    pt_s64 low, step;
    pt_u32 keeps_squares; /* for @variance */
    pt_s32 extra_margin;  /* HIST_ELISION, less PT_USUAL_MARGIN */
};

/* All zero is empty. The sums are wide enough never to overflow. */
struct pt_stat {
    pt_u64 count;
    pt_s64 min, max;
    pt_u64 sum[2];     /* two's complement, low word first */
    pt_u64 squares[3]; /* low word first */
    pt_u64 buckets[];
};

/* A scalar statistic is `static pt_u64 storage[PT_STAT_WORDS(buckets)]`. */
#define PT_STAT_WORDS(buckets) (sizeof(struct pt_stat) / 8 + (buckets))

enum pt_extractor {
    PT_COUNT,
    PT_SUM,
    PT_MIN,
    PT_MAX,
    PT_AVG,
    PT_VARIANCE, /* of a sample, rounded down; 0 for one value */
};

void pt_stat_add_extras(struct pt_stat *stat, const struct pt_stat_shape *shape, pt_s64 value);

static inline void pt_stat_add(struct pt_stat *stat, const struct pt_stat_shape *shape, pt_s64 value)
{
    if (stat->count == 0 || value < stat->min)
        stat->min = value;
    if (stat->count == 0 || value > stat->max)
        stat->max = value;
    stat->count++;
    stat->sum[0] += (pt_u64)value;
    stat->sum[1] += (pt_u64)(value >> 63) + (stat->sum[0] < (pt_u64)value);
    if (shape->histogram || shape->keeps_squares)
        pt_stat_add_extras(stat, shape, value);
}

void pt_stat_clear(struct pt_stat *stat, const struct pt_stat_shape *shape);

/*
 * In these a null `stat` is an empty one, whose count and sum are 0 and whose other figures are errors. A sum
 * that needs more than 64 bits wraps, with a warning; such a variance is an error.
 */
pt_s64 pt_stat_extract(struct pt_context *c, pt_u32 where, const struct pt_stat *stat,
                       enum pt_extractor what);
pt_s64 pt_stat_bucket(struct pt_context *c, pt_u32 where, const struct pt_stat *stat,
                      const struct pt_stat_shape *shape, pt_s64 index);
