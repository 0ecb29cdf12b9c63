// SPDX-License-Identifier: GPL-2.0-only
/* Explains the change in one call of a root by the changes in each function's self cost. */
#include "results/diff.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A cause with less than this share of a change is not named. */
#define LEAST_CAUSE 0.25

/* NULL unless every call lies under one function. */
static const struct call_path *only_root(const struct profile *profile)
{
    const struct call_path *root = NULL;
    VEC_EACH(path, &profile->paths) {
        if (path->caller != CALLER_NONE)
            continue;
        if (root)
            return NULL;
        root = path;
    }
    return root && root->calls ? root : NULL;
}

const struct profile_row *diff_root_row(const struct diff *diff, size_t side)
{
    return &diff->profiles[side]->rows.items[diff->roots[side]->row];
}

/* Two graphs may well have roots of different names: that of a system call has the architecture's. */
static bool find_roots(struct diff *diff)
{
    const struct call_path *roots[] = {only_root(diff->profiles[0]), only_root(diff->profiles[1])};
    if (!roots[0] || !roots[1])
        return false;
    const char *names[2];
    for (size_t side = 0; side < 2; side++)
        names[side] = diff_source_name(&diff->arena, diff->profiles[side]->rows.items[roots[side]->row].name);
    if (strcmp(names[0], names[1]) != 0 && !(diff->profiles[0]->graph.root && diff->profiles[1]->graph.root))
        return false;
    memcpy(diff->roots, roots, sizeof(roots));
    return true;
}

static size_t column_of(const struct diff *diff, size_t side, size_t event)
{
    return (size_t)profile_event_index(diff->profiles[side], diff->events.items[event]);
}

double diff_per_root_call(const struct diff *diff, size_t side, size_t event, uint64_t cost)
{
    const double calls =
        path_measured_calls(diff->profiles[side], diff->roots[side], column_of(diff, side, event));
    return calls > 0 ? (double)cost / calls : NAN;
}

double diff_root_mean(const struct diff *diff, size_t side, size_t event)
{
    return diff_per_root_call(diff, side, event, diff->roots[side]->total[column_of(diff, side, event)]);
}

static struct contribution contribution_of(struct diff *diff, const struct diff_row *row)
{
    struct contribution part = {row, .changes = ARENA_ARRAY(&diff->arena, double, diff->events.count)};
    for (size_t side = 0; side < 2; side++) {
        const uint64_t calls = row->rows[side] ? row->rows[side]->calls : 0;
        part.calls[side] = (double)calls / (double)diff->roots[side]->calls;
        for (size_t event = 0; event < diff->events.count; event++) {
            const uint64_t self =
                row->rows[side] ? row->rows[side]->figures[column_of(diff, side, event)].self : 0;
            const double cost = diff_per_root_call(diff, side, event, self);
            part.changes[event] += side ? cost : -cost;
            if (!event && calls)
                part.self[side] = cost / part.calls[side];
        }
    }
    return part;
}

static int compare_size(const void *first, const void *second)
{
    const struct contribution *a = first, *b = second;
    return ORDER(fabs(b->changes[0]), fabs(a->changes[0])) ?: ORDER(a->row, b->row);
}

/* The callees of a root's call that did not end, or was not measured, are in their rows and not in its total.
 */
static void add_remainder(struct diff *diff)
{
    struct contribution rest = {.changes = ARENA_ARRAY(&diff->arena, double, diff->events.count)};
    bool matters = false;
    for (size_t event = 0; event < diff->events.count; event++) {
        rest.changes[event] = diff_root_mean(diff, 1, event) - diff_root_mean(diff, 0, event);
        VEC_EACH(part, &diff->contributions)
            rest.changes[event] -= part->changes[event];
        matters |= fabs(rest.changes[event]) >= 0.5;
    }
    if (matters)
        VEC_PUSH_IN(&diff->arena, &diff->contributions, rest);
}

void diff_find_contributions(struct diff *diff)
{
    if (!find_roots(diff))
        return;
    VEC_EACH(row, &diff->rows)
        VEC_PUSH_IN(&diff->arena, &diff->contributions, contribution_of(diff, row));
    add_remainder(diff);
    qsort(diff->contributions.items, diff->contributions.count, sizeof(struct contribution), compare_size);
}

const char *contribution_cause(struct arena *arena, const struct contribution *part)
{
    if (!part->row)
        return "";
    if (!part->row->rows[0] || !part->row->rows[1])
        return part->row->rows[1] ? "new" : "gone";
    if (isnan(part->changes[0]) || part->row->changes[0].verdict == VERDICT_UNMEASURED)
        return "unmeasured";
    const double by_calls = (part->calls[1] - part->calls[0]) * (part->self[0] + part->self[1]) / 2,
                 by_cost = (part->self[1] - part->self[0]) * (part->calls[0] + part->calls[1]) / 2,
                 least = fmax(LEAST_CAUSE * (fabs(by_calls) + fabs(by_cost)), 1e-6);
    const char *calls = fabs(by_calls) < least ? NULL
                        : by_calls > 0         ? "more calls"
                                               : "fewer calls",
               *cost = fabs(by_cost) < least ? NULL
                       : by_cost > 0         ? "dearer"
                                             : "cheaper";
    return calls && cost ? arena_printf(arena, "%s, %s", calls, cost) : calls ?: cost ?: "same";
}
