// SPDX-License-Identifier: GPL-2.0-only
/*
 * Pairs the rows of two profiles by the functions that the source has. Where the compiler made the same
 * copies of one both times, each copy is a row. Otherwise they are added up.
 */
#include "results/diff.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct copy {
    struct profile_row function; /* the row's identity, with the source's name */
    const struct profile_row *row;
    /* The calls that came from another copy, and so are counted there too; and their cost in each event. */
    double inner_calls, *inner_totals;
};

/* The copies of one function, in one profile. */
struct copies {
    const struct copy *items;
    size_t count;
};

const char *diff_source_name(struct arena *arena, const char *name)
{
    static const char *const suffixes[] = {"isra", "part", "constprop", "cold", "llvm", "lto_priv", "__uniq"};
    for (const char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.')) {
        const size_t length = strcspn(dot + 1, ".");
        for (size_t i = 0; i < COUNT_OF(suffixes); i++)
            if (length == strlen(suffixes[i]) && memcmp(dot + 1, suffixes[i], length) == 0)
                return arena_strndup(arena, name, (size_t)(dot - name));
    }
    return name;
}

static int compare_copies(const void *first, const void *second)
{
    const struct copy *a = first, *b = second;
    return row_compare_identity(&a->function, &b->function) ?: strcmp(a->row->name, b->row->name);
}

static void count_inner_calls(struct arena *arena, const struct profile *profile, struct copy *copies)
{
    VEC_EACH(path, &profile->paths) {
        if (path->caller < 0)
            continue;
        struct copy *callee = &copies[path->row], *caller = &copies[profile->paths.items[path->caller].row];
        if (callee == caller || row_compare_identity(&callee->function, &caller->function) != 0)
            continue;
        callee->inner_totals = callee->inner_totals ?: ARENA_ARRAY(arena, double, profile->events.count);
        callee->inner_calls += (double)path->calls;
        for (size_t i = 0; i < profile->events.count; i++)
            callee->inner_totals[i] += (double)path->total[i];
    }
}

static struct copies sorted_copies(struct arena *arena, const struct profile *profile)
{
    struct copy *copies = ARENA_ARRAY(arena, struct copy, profile->rows.count);
    for (size_t i = 0; i < profile->rows.count; i++) {
        copies[i] = (struct copy){profile->rows.items[i], .row = &profile->rows.items[i]};
        copies[i].function.name = diff_source_name(arena, copies[i].row->name);
    }
    count_inner_calls(arena, profile, copies);
    qsort(copies, profile->rows.count, sizeof(*copies), compare_copies);
    return (struct copies){copies, profile->rows.count};
}

static uint64_t outer_calls(const struct copy *copy, uint64_t calls)
{
    return (double)calls > copy->inner_calls ? calls - (uint64_t)copy->inner_calls : 0;
}

static struct figures add_figures(const struct diff *diff, struct copies copies, size_t event)
{
    struct figures sum = {0};
    double cost = 0, squares = 0;
    for (const struct copy *copy = copies.items; copy < copies.items + copies.count; copy++) {
        const struct figures *part = &copy->row->figures[event];
        const uint64_t calls = outer_calls(copy, part->measured);
        sum.self += part->self;
        sum.noise = part->noise > sum.noise ? part->noise : sum.noise;
        if (!calls)
            continue;
        const double inner = copy->inner_totals ? copy->inner_totals[event] : 0;
        const double own =
            diff->is_of_samples ? part->mean : fmax(part->mean * (double)part->measured - inner, 0);
        sum.measured += calls;
        sum.total += (double)part->total > inner ? part->total - (uint64_t)inner : 0;
        sum.max = part->max > sum.max ? part->max : sum.max;
        cost += own;
        squares += part->stddev * part->stddev * (double)(calls - 1) + own * own / (double)calls;
    }
    const double calls = (double)sum.measured;
    if (diff->is_of_samples) {
        sum.mean = sum.stddev = cost;
    } else if (sum.measured) {
        sum.mean = cost / calls;
        sum.stddev = sqrt(fmax(squares - cost * sum.mean, 0) / fmax(calls - 1, 1));
    }
    return sum;
}

/* NULL where there are none. */
static const struct profile_row *add_copies(struct diff *diff, size_t side, struct copies copies)
{
    if (copies.count < 2)
        return copies.count ? copies.items->row : NULL;
    const size_t events = diff->profiles[side]->events.count;
    struct profile_row *sum = arena_copy(&diff->arena, &copies.items->function, sizeof(*sum));
    sum->calls = 0;
    for (size_t i = 0; i < copies.count; i++)
        sum->calls += outer_calls(&copies.items[i], copies.items[i].row->calls);
    sum->figures = ARENA_ARRAY(&diff->arena, struct figures, events);
    for (size_t i = 0; i < events; i++)
        sum->figures[i] = add_figures(diff, copies, i);
    return sum;
}

/* Takes those of the function from the front. */
static struct copies take_copies(struct copies *rest, const struct profile_row *function)
{
    struct copies taken = {rest->items, 0};
    while (taken.count < rest->count &&
           row_compare_identity(&taken.items[taken.count].function, function) == 0)
        taken.count++;
    *rest = (struct copies){rest->items + taken.count, rest->count - taken.count};
    return taken;
}

static bool have_same_names(struct copies old, struct copies new)
{
    bool same = old.count == new.count;
    for (size_t i = 0; same && i < old.count; i++)
        same = strcmp(old.items[i].row->name, new.items[i].row->name) == 0;
    return same;
}

static void add_pair(struct diff *diff, const struct profile_row *before, const struct profile_row *after)
{
    VEC_PUSH_IN(&diff->arena, &diff->rows, (struct diff_row){.rows = {before, after}});
    diff->rows_in_common += before && after;
}

void diff_match_rows(struct diff *diff)
{
    struct copies old_rest = sorted_copies(&diff->arena, diff->profiles[0]),
                  new_rest = sorted_copies(&diff->arena, diff->profiles[1]);
    while (old_rest.count || new_rest.count) {
        const bool old_is_next =
            !new_rest.count || (old_rest.count && compare_copies(old_rest.items, new_rest.items) < 0);
        const struct profile_row *function = &(old_is_next ? old_rest : new_rest).items->function;
        const struct copies old = take_copies(&old_rest, function), new = take_copies(&new_rest, function);
        if (have_same_names(old, new))
            for (size_t i = 0; i < old.count; i++)
                add_pair(diff, old.items[i].row, new.items[i].row);
        else
            add_pair(diff, add_copies(diff, 0, old), add_copies(diff, 1, new));
    }
}
