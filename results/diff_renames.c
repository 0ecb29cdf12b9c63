// SPDX-License-Identifier: GPL-2.0-only
/*
 * Finds the functions that were renamed in the source. A new row stands in the place of a gone one when it
 * has its module and key, about as many calls, and one of its callers; and the old run did not know its name.
 */
#include "base/table.h"
#include "results/diff.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* The most by which the two counts of calls differ, as a factor. */
#define CALLS_FACTOR 1.25

enum {
    /* Past these, two results have too little in common to guess, and guessing would take long. */
    MOST_PAIRS = 1 << 16,
    MOST_CALLERS = 64,
};

/* A row that only one profile has. */
struct unmatched {
    struct diff_row *row;
    string_vec callers; /* each is a key of the search's `in_common`, so equal ones are one pointer */
    bool is_paired;
};

struct pair {
    struct unmatched *gone, *came;
    double distance;
};

struct search {
    struct arena arena;
    struct table in_common, unmatched; /* by function: to that key itself, and to a struct unmatched */
    struct table uncalled;             /* in the old run, by label */
    struct table groups;               /* by module and key */
};

struct group {
    VEC(struct unmatched *) sides[2];
};

static const char no_caller[] = "", unmatched_caller[] = "?";

static const char *group_key(struct arena *arena, const struct profile_row *row)
{
    return arena_printf(arena, "%s %d %s", row->module, row->key.type, row_key_text(arena, row));
}

static const char *function_key(struct arena *arena, const struct profile_row *row)
{
    return arena_printf(arena, "%s %" PRIu64 " %s", diff_source_name(arena, row->name), row->instance,
                        group_key(arena, row));
}

static void index_row(struct search *search, struct diff_row *row)
{
    struct arena *arena = &search->arena;
    const char *key = function_key(arena, diff_row_identity(row));
    if (row->rows[0] && row->rows[1]) {
        table_set(arena, &search->in_common, key, (void *)key);
        return;
    }
    struct unmatched *unmatched = ARENA_NEW(arena, struct unmatched);
    unmatched->row = row;
    table_set(arena, &search->unmatched, key, unmatched);
    if (row->rows[1] &&
        table_get(&search->uncalled, function_label(arena, row->rows[1]->module, row->rows[1]->name, 0)))
        return;
    key = group_key(arena, diff_row_identity(row));
    struct group *group = table_get(&search->groups, key);
    if (!group)
        table_set(arena, &search->groups, key, group = ARENA_NEW(arena, struct group));
    VEC_PUSH_IN(arena, &group->sides[row->rows[1] != NULL], unmatched);
}

static bool has_caller(const struct unmatched *unmatched, const char *caller)
{
    VEC_EACH(each, &unmatched->callers)
        if (*each == caller)
            return true;
    return false;
}

/* A caller that is itself new or gone may have been renamed too, so all such count as one. */
static void note_callers(struct search *search, const struct profile *profile)
{
    const char **keys = ARENA_ARRAY(&search->arena, const char *, profile->rows.count);
    for (size_t i = 0; i < profile->rows.count; i++)
        keys[i] = function_key(&search->arena, &profile->rows.items[i]);
    VEC_EACH(path, &profile->paths) {
        struct unmatched *callee = table_get(&search->unmatched, keys[path->row]);
        if (!callee || callee->callers.count == MOST_CALLERS)
            continue;
        const char *caller = no_caller;
        if (path->caller >= 0)
            caller = table_get(&search->in_common, keys[profile->paths.items[path->caller].row]);
        if (!has_caller(callee, caller ?: unmatched_caller))
            VEC_PUSH_IN(&search->arena, &callee->callers, caller ?: unmatched_caller);
    }
}

static bool may_be_one(const struct unmatched *gone, const struct unmatched *came)
{
    const double old = (double)gone->row->rows[0]->calls, new = (double)came->row->rows[1]->calls;
    if (!old || fmax(old, new) > CALLS_FACTOR * fmin(old, new))
        return false;
    VEC_EACH(caller, &gone->callers)
        if (has_caller(came, *caller))
            return true;
    return !gone->callers.count || !came->callers.count;
}

static double distance_of(const struct diff *diff, const struct unmatched *gone, const struct unmatched *came)
{
    const struct figures *before = diff_figures(diff, 0, gone->row->rows[0], 0),
                         *after = diff_figures(diff, 1, came->row->rows[1], 0);
    return before && after ? fabs(log1p(after->mean) - log1p(before->mean)) : INFINITY;
}

static int compare_pairs(const void *first, const void *second)
{
    const struct pair *a = first, *b = second;
    return ORDER(a->distance, b->distance) ?: ORDER(a->came->row, b->came->row) ?: ORDER(a->gone->row, b->gone->row);
}

/* The nearest in cost pair off first, so that a guess never makes a regression where none need be. */
static void pair_off(const struct diff *diff, const struct group *group)
{
    AUTO_VEC VEC(struct pair) pairs = {0};
    if (group->sides[0].count * group->sides[1].count > MOST_PAIRS)
        return;
    VEC_EACH(gone, &group->sides[0])
        VEC_EACH(came, &group->sides[1])
            if (may_be_one(*gone, *came))
                VEC_PUSH(&pairs, (struct pair){*gone, *came, distance_of(diff, *gone, *came)});
    if (pairs.count)
        qsort(pairs.items, pairs.count, sizeof(*pairs.items), compare_pairs);
    VEC_EACH(pair, &pairs) {
        if (pair->gone->is_paired || pair->came->is_paired)
            continue;
        pair->gone->is_paired = pair->came->is_paired = true;
        pair->came->row->replaces = pair->gone->row->rows[0];
    }
}

void diff_find_renames(struct diff *diff)
{
    /* A count of samples is the cost itself, and so says nothing of which function it is. */
    if (diff->is_of_samples || diff->rows_in_common == diff->rows.count)
        return;
    struct search search = {0};
    VEC_EACH(label, &diff->profiles[0]->uncalled)
        table_set(&search.arena, &search.uncalled, *label, label);
    VEC_EACH(row, &diff->rows)
        index_row(&search, row);
    for (size_t side = 0; side < 2; side++)
        note_callers(&search, diff->profiles[side]);
    TABLE_EACH(entry, &search.groups)
        pair_off(diff, entry->value);
    arena_free(&search.arena);
}
