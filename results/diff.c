// SPDX-License-Identifier: GPL-2.0-only
#include "results/diff.h"

#include <math.h>
#include <stdlib.h>

const char *const diff_sides[2] = {"old", "new"};

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[] = {
        [VERDICT_SAME] = "same",     [VERDICT_NOISE] = "noise",
        [VERDICT_UNSURE] = "unsure", [VERDICT_UP] = "up",
        [VERDICT_DOWN] = "down",     [VERDICT_CAME] = "new",
        [VERDICT_WENT] = "gone",     [VERDICT_UNMEASURED] = "unmeasured",
    };
    return names[verdict];
}

const struct figures *diff_figures(const struct diff *diff, size_t side, const struct profile_row *row,
                                   size_t event)
{
    const struct figures *figures =
        row ? &row->figures[profile_event_index(diff->profiles[side], diff->events.items[event])] : NULL;
    return figures && figures->measured ? figures : NULL;
}

static struct change compare_event(const struct diff *diff, const struct diff_row *row, size_t event)
{
    const struct figures *before = diff_figures(diff, 0, row->rows[0], event),
                         *after = diff_figures(diff, 1, row->rows[1], event);
    struct change change = {.figures = {before, after}};
    if (!before || !after) {
        change.verdict = !row->rows[0] ? VERDICT_CAME : !row->rows[1] ? VERDICT_WENT : VERDICT_UNMEASURED;
        return change;
    }
    change.verdict = diff_judge(diff, row->rows, event);
    change.percent = before->mean > 0  ? 100 * (after->mean - before->mean) / before->mean
                     : after->mean > 0 ? INFINITY
                                       : 0;
    return change;
}

/* Counts are exact, so any difference is one. */
static void compare_calls(struct diff_row *row)
{
    const struct profile_row *before = row->rows[0], *after = row->rows[1];
    if (!before || !after) {
        row->calls.verdict = after ? VERDICT_CAME : VERDICT_WENT;
        row->calls.percent = NAN;
    } else if (before->calls != after->calls) {
        row->calls.verdict = after->calls > before->calls ? VERDICT_UP : VERDICT_DOWN;
        row->calls.percent = 100 * ((double)after->calls - (double)before->calls) / (double)before->calls;
    }
}

const struct profile_row *diff_row_identity(const struct diff_row *row)
{
    return row->rows[1] ? row->rows[1] : row->rows[0];
}

/* What the changes in the mean and in the number of calls come to, in the first event. */
static double weight_of(const struct diff *diff, const struct diff_row *row)
{
    const struct figures *before = row->changes[0].figures[0], *after = row->changes[0].figures[1];
    if (before && after && diff->is_of_samples)
        return fabs(after->mean - before->mean);
    if (before && after)
        return fabs(after->mean - before->mean) * (double)after->measured +
               fabs((double)after->measured - (double)before->measured) * before->mean;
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

    diff_match_rows(&diff);
    diff_find_renames(&diff);
    VEC_EACH(row, &diff.rows) {
        compare_calls(row);
        row->changes = ARENA_ARRAY(&diff.arena, struct change, diff.events.count);
        for (size_t i = 0; i < diff.events.count; i++)
            row->changes[i] = compare_event(&diff, row, i);
    }
    if (diff.rows.count)
        qsort_r(diff.rows.items, diff.rows.count, sizeof(*diff.rows.items), compare_weight, &diff);
    diff_find_contributions(&diff);
    return diff;
}

void diff_free(struct diff *diff)
{
    arena_free(&diff->arena);
}
