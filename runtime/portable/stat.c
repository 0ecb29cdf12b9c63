// SPDX-License-Identifier: GPL-2.0-only
#include "portable/stat.h"

#include "portable/freestanding.h"
#include "portable/wide.h"

static pt_u32 bucket_of(const struct pt_stat_shape *shape, pt_s64 value, pt_u64 magnitude)
{
    if (shape->histogram == PT_HISTOGRAM_LOG) {
        pt_u32 bits = magnitude ? 64 - (pt_u32)__builtin_clzll(magnitude) : 0;
        return value < 0 ? PT_LOG_BUCKETS / 2 - bits : PT_LOG_BUCKETS / 2 + bits;
    }
    if (value < shape->low)
        return 0;
    pt_u64 steps = ((pt_u64)value - (pt_u64)shape->low) / (pt_u64)shape->step;
    return steps < shape->buckets - 2 ? (pt_u32)steps + 1 : shape->buckets - 1;
}

void pt_stat_add_extras(struct pt_stat *stat, const struct pt_stat_shape *shape, pt_s64 value)
{
    pt_u64 magnitude = value < 0 ? 0 - (pt_u64)value : (pt_u64)value;
    if (shape->keeps_squares)
        pt_add_square(stat->squares, magnitude);
    if (shape->histogram)
        stat->buckets[bucket_of(shape, value, magnitude)]++;
}

void pt_stat_clear(struct pt_stat *stat, const struct pt_stat_shape *shape)
{
    memset(stat, 0, PT_STAT_WORDS(shape->buckets) * sizeof(pt_u64));
}

static void add_words(pt_u64 *sum, const pt_u64 *addend, pt_u32 count)
{
    unsigned __int128 carried = 0;
    for (pt_u32 i = 0; i < count; i++) {
        carried = (carried >> 64) + sum[i] + addend[i];
        sum[i] = (pt_u64)carried;
    }
}

void pt_stat_merge(struct pt_stat *whole, const struct pt_stat *part, const struct pt_stat_shape *shape)
{
    if (!part->count)
        return;
    if (!whole->count || part->min < whole->min)
        whole->min = part->min;
    if (!whole->count || part->max > whole->max)
        whole->max = part->max;
    whole->count += part->count;
    add_words(whole->sum, part->sum, 2);
    add_words(whole->squares, part->squares, 3);
    for (pt_u32 i = 0; i < shape->buckets; i++)
        whole->buckets[i] += part->buckets[i];
}

static __int128 join(const pt_u64 words[2])
{
    return (__int128)((unsigned __int128)words[1] << 64 | words[0]);
}

/* The exact figure of a statistic that is not empty. */
static __int128 figure(const struct pt_stat *stat, enum pt_extractor what)
{
    __int128 sum = join(stat->sum);
    unsigned __int128 size = sum < 0 ? 0 - (unsigned __int128)sum : (unsigned __int128)sum;
    struct pt_wide wide = {{(pt_u64)size, (pt_u64)(size >> 64)}};

    switch (what) {
    case PT_COUNT:
        return stat->count;
    case PT_SUM:
        return sum;
    case PT_MIN:
        return stat->min;
    case PT_MAX:
        return stat->max;
    case PT_AVG:
        wide = pt_wide_divide(wide, stat->count);
        return sum < 0 ? -join(wide.words) : join(wide.words);
    case PT_VARIANCE:
        if (stat->count < 2)
            return 0;
        wide = pt_scaled_variance(stat->count, wide, stat->squares);
        wide = pt_wide_divide(pt_wide_divide(wide, stat->count), stat->count - 1);
        return join(wide.words);
    }
    return 0;
}

int pt_stat_compare(const struct pt_stat *a, const struct pt_stat *b, enum pt_extractor what)
{
    __int128 first = a->count ? figure(a, what) : 0, second = b->count ? figure(b, what) : 0;
    return first < second ? -1 : first > second;
}

pt_s64 pt_stat_extract(struct pt_context *c, pt_u32 where, const struct pt_stat *stat, enum pt_extractor what)
{
    if (!stat || !stat->count) {
        if (what != PT_COUNT && what != PT_SUM)
            pt_fail(c, where, "empty aggregate: no value was added, so test @count first");
        return 0;
    }
    __int128 exact = figure(stat, what);
    if (exact != (pt_s64)exact) {
        if (what == PT_VARIANCE)
            pt_fail(c, where, "the variance does not fit in 64 bits");
        else if (!c->sums_wrapped++)
            c->first_wrap = where;
    }
    return (pt_s64)exact;
}

pt_s64 pt_stat_bucket(struct pt_context *c, pt_u32 where, const struct pt_stat *stat,
                      const struct pt_stat_shape *shape, pt_s64 index)
{
    if (index < 0 || index >= shape->buckets) {
        pt_fail_number(c, where, "the histogram has no bucket %d", index);
        return 0;
    }
    return stat ? (pt_s64)stat->buckets[index] : 0;
}
