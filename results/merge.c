// SPDX-License-Identifier: GPL-2.0-only
#include "results/merge.h"

#include "base/table.h"

#include <math.h>
#include <stdlib.h>

static void add_figures(struct arena *arena, struct figures *sum, const struct figures *part)
{
    if (!part->measured)
        return;
    const double before = (double)sum->measured, added = (double)part->measured, calls = before + added,
                 shift = part->mean - sum->mean;
    const double squares = sum->stddev * sum->stddev * fmax(before - 1, 0) +
                           part->stddev * part->stddev * (added - 1) + shift * shift * before * added / calls;
    sum->stddev = sqrt(squares / fmax(calls - 1, 1));
    sum->mean += shift * added / calls;
    sum->min = sum->measured && sum->min < part->min ? sum->min : part->min;
    sum->max = sum->max > part->max ? sum->max : part->max;
    sum->noise = sum->noise > part->noise ? sum->noise : part->noise;
    sum->measured += part->measured;
    sum->total += part->total;
    sum->self += part->self;
    sum->raw_total += part->raw_total;
    sum->in_interrupts =
        part->in_interrupts == FIELD_UNKNOWN ? FIELD_UNKNOWN : sum->in_interrupts + part->in_interrupts;
    VEC_EACH(bucket, &part->histogram)
        VEC_PUSH_IN(arena, &sum->histogram, *bucket);
}

static void add_row(struct arena *arena, size_t events, struct profile_row *sum,
                    const struct profile_row *part)
{
    sum->entries += part->entries;
    sum->calls += part->calls;
    sum->missed += part->missed;
    sum->unfinished += part->unfinished;
    sum->unmeasured += part->unmeasured;
    sum->unselected += part->unselected;
    sum->interrupts += part->interrupts;
    sum->switches += part->switches;
    for (size_t i = 0; i < events; i++)
        add_figures(arena, &sum->figures[i], &part->figures[i]);
}

/* A call inside one of the same function and another key is in the totals of both rows. */
static void discount_recursion(const struct profile *profile, struct profile_row *const *sums)
{
    VEC_EACH(path, &profile->paths) {
        bool is_in_function = false, is_in_row = false;
        for (const struct call_path *outer = path; outer->caller >= 0;) {
            outer = &profile->paths.items[outer->caller];
            is_in_function |= outer->calls && sums[outer->row] == sums[path->row];
            is_in_row |= outer->row == path->row;
        }
        for (size_t i = 0; is_in_function && !is_in_row && i < profile->events.count; i++) {
            uint64_t *total = &sums[path->row]->figures[i].total;
            *total -= path->total[i] < *total ? path->total[i] : *total;
        }
    }
}

static int compare_buckets(const void *first, const void *second)
{
    const struct bucket *a = first, *b = second;
    return ORDER(a->low, b->low);
}

static void find_percentiles(struct figures *figures)
{
    if (figures->histogram.count)
        qsort(figures->histogram.items, figures->histogram.count, sizeof(struct bucket), compare_buckets);
    figures->p50 = figures_percentile(figures, 50);
    figures->p99 = figures_percentile(figures, 99);
}

struct profile merge_keys(struct arena *arena, const struct profile *profile)
{
    struct profile merged = *profile;
    merged.rows =
        (__typeof__(merged.rows)){.items = ARENA_ARRAY(arena, struct profile_row, profile->rows.count)};
    merged.paths.count = merged.log.count = merged.slowest.count = 0;
    merged.split = NULL;
    struct profile_row **sums = ARENA_ARRAY(arena, struct profile_row *, profile->rows.count), **sum = sums;
    struct table by_function = {0};
    VEC_EACH(row, &profile->rows) {
        const char *function = row_function(arena, row);
        if (!(*sum = table_get(&by_function, function))) {
            table_set(arena, &by_function, function, *sum = &merged.rows.items[merged.rows.count++]);
            **sum =
                (struct profile_row){row->name, row->module, .instance = row->instance,
                                     .unmeasured_inlines = row->unmeasured_inlines,
                                     .figures = ARENA_ARRAY(arena, struct figures, profile->events.count)};
        }
        add_row(arena, profile->events.count, *sum++, row);
    }
    discount_recursion(profile, sums);
    VEC_EACH(row, &merged.rows)
        for (size_t i = 0; i < profile->events.count; i++)
            find_percentiles(&row->figures[i]);
    return merged;
}
