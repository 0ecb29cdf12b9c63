// SPDX-License-Identifier: GPL-2.0-only
#include "report/diff.h"

#include <math.h>
#include <stdlib.h>

/* Student's t for 99% on both sides. With many rows, 95% would cry wolf in every diff. */
static double critical_t(double freedom)
{
    static const double few[] = {63.657, 9.925, 5.841, 4.604, 4.032, 3.707, 3.499, 3.355, 3.250, 3.169};
    const double z = 2.5758;
    const size_t tabled = COUNT_OF(few);
    if (freedom < 1 + (double)tabled)
        return few[freedom < 1 ? 0 : (size_t)freedom - 1];
    return z + (pow(z, 3) + z) / (4 * freedom) +
           (5 * pow(z, 5) + 16 * pow(z, 3) + 3 * z) / (96 * freedom * freedom);
}

/* Welch's test. */
static enum verdict judge(const struct figures *before, const struct figures *after)
{
    double difference = fabs(after->mean - before->mean);
    if (difference == 0)
        return VERDICT_SAME;
    if (difference <= (double)(before->noise > after->noise ? before->noise : after->noise))
        return VERDICT_NOISE;
    if (before->measured < 2 || after->measured < 2)
        return VERDICT_UNSURE;

    double a = before->stddev * before->stddev / (double)before->measured;
    double b = after->stddev * after->stddev / (double)after->measured;
    if (a + b > 0) {
        double freedom = (a + b) * (a + b) /
                         (a * a / (double)(before->measured - 1) + b * b / (double)(after->measured - 1));
        if (difference <= critical_t(freedom) * sqrt(a + b))
            return VERDICT_NOISE;
    }
    return after->mean > before->mean ? VERDICT_UP : VERDICT_DOWN;
}

static struct change compare_event(const struct diff *diff, const struct diff_row *row, const char *event)
{
    struct change change = {0};
    for (int side = 0; side < 2; side++) {
        const struct figures *figures =
            row->rows[side] ? &row->rows[side]->figures[profile_event_index(diff->profiles[side], event)]
                            : NULL;
        change.figures[side] = figures && figures->measured ? figures : NULL;
    }
    const struct figures *before = change.figures[0], *after = change.figures[1];
    if (!before || !after) {
        change.verdict = !row->rows[0] ? VERDICT_CAME : !row->rows[1] ? VERDICT_WENT : VERDICT_UNMEASURED;
        return change;
    }
    change.verdict = judge(before, after);
    change.percent = before->mean > 0  ? 100 * (after->mean - before->mean) / before->mean
                     : after->mean > 0 ? INFINITY
                                       : 0;
    return change;
}

const struct profile_row *diff_row_identity(const struct diff_row *row)
{
    return row->rows[1] ? row->rows[1] : row->rows[0];
}

static void add_row(struct diff *diff, const struct profile_row *before, const struct profile_row *after)
{
    struct diff_row row = {{before, after}, ARENA_ARRAY(&diff->arena, struct change, diff->events.count)};
    for (size_t i = 0; i < diff->events.count; i++)
        row.changes[i] = compare_event(diff, &row, diff->events.items[i]);
    VEC_PUSH_IN(&diff->arena, &diff->rows, row);
    diff->rows_in_common += before && after;
}

static int compare_identity(const void *a, const void *b)
{
    return row_compare_identity(a, b);
}

static const struct profile_row *rows_by_identity(struct arena *arena, const struct profile *profile)
{
    struct profile_row *rows = arena_copy(arena, profile->rows.items, profile->rows.count * sizeof(*rows));
    qsort(rows, profile->rows.count, sizeof(*rows), compare_identity);
    return rows;
}

/* What the change comes to over all of the row's calls, in the first event. */
static double weight_of(const struct diff *diff, const struct diff_row *row)
{
    const struct figures *before = row->changes[0].figures[0], *after = row->changes[0].figures[1];
    if (before && after)
        return fabs(after->mean - before->mean) * (diff->is_of_samples ? 1 : (double)after->measured);
    return before ? (double)before->total : after ? (double)after->total : 0;
}

static int compare_weight(const void *first, const void *second, void *diff)
{
    const struct diff_row *a = first, *b = second;
    int group = (!a->rows[0] + 2 * !a->rows[1]) - (!b->rows[0] + 2 * !b->rows[1]);
    int weight = ORDER(weight_of(diff, b), weight_of(diff, a));
    return group ?: weight ?: row_compare_identity(diff_row_identity(a), diff_row_identity(b));
}

struct diff diff_profiles(const struct profile *before, const struct profile *after, bool is_of_samples)
{
    struct diff diff = {.profiles = {before, after}, .is_of_samples = is_of_samples};
    VEC_EACH(event, &after->events)
        if (profile_event_index(before, *event) >= 0)
            VEC_PUSH_IN(&diff.arena, &diff.events, *event);
    if (!diff.events.count)
        return diff;

    const struct profile_row *old = rows_by_identity(&diff.arena, before),
                             *old_end = old + before->rows.count;
    const struct profile_row *new = rows_by_identity(&diff.arena, after), *new_end = new + after->rows.count;
    while (old < old_end || new < new_end) {
        int order = old == old_end ? 1 : new == new_end ? -1 : row_compare_identity(old, new);
        add_row(&diff, order <= 0 ? old : NULL, order >= 0 ? new : NULL);
        old += order <= 0;
        new += order >= 0;
    }
    if (diff.rows.count)
        qsort_r(diff.rows.items, diff.rows.count, sizeof(*diff.rows.items), compare_weight, &diff);
    return diff;
}

void diff_free(struct diff *diff)
{
    arena_free(&diff->arena);
}

bool diff_apply_limit(struct diff *diff, const char *event, long double percent)
{
    /* A rise of exactly the limit must pass, though neither figure is exact in binary. */
    const long double rounding = 1e-13L;
    const int wanted = profile_event_index(diff->profiles[1], event);
    bool compared = false;
    for (size_t i = 0; i < diff->events.count; i++) {
        if (profile_event_index(diff->profiles[1], diff->events.items[i]) != wanted)
            continue;
        VEC_EACH(row, &diff->rows) {
            struct change *change = &row->changes[i];
            if (!change->figures[0] || !change->figures[1])
                continue;
            change->over_limit |=
                change->figures[1]->mean > change->figures[0]->mean * (1 + percent / 100 + rounding);
            compared = true;
        }
    }
    return compared;
}
