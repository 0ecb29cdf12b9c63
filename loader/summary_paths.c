// SPDX-License-Identifier: GPL-2.0-only
/* The call tree: the module's paths in the order in which they are shown. */
#include "loader/summary.h"

#include <stdlib.h>

struct node {
    struct call_path path;
    uint64_t weight; /* a call that is still open weighs what its finished callees do */
    VEC(struct node *) callees;
};

static struct call_path empty_path(struct profile *profile, int64_t caller, uint64_t row)
{
    return (struct call_path){.caller = caller,
                              .row = row,
                              .total = ARENA_ARRAY(&profile->arena, uint64_t, profile->events.count),
                              .self = ARENA_ARRAY(&profile->arena, uint64_t, profile->events.count)};
}

static void fill_node(struct profile *profile, const struct path_tally *tally, uint64_t row,
                      struct node *node)
{
    node->path = empty_path(profile, CALLER_NONE, row);
    if (!tally->figures)
        return;
    node->path.calls = tally->figures[0];
    for (size_t i = 0; i < profile->events.count; i++) {
        node->path.total[i] = tally->figures[1 + 2 * i];
        node->path.self[i] = tally->figures[2 + 2 * i];
    }
    node->weight += node->path.self[0];
}

/* The lightest first, since they are taken off a stack. */
static int compare_weight(const void *first, const void *second)
{
    const struct node *a = *(struct node *const *)first, *b = *(struct node *const *)second;
    if (a->weight != b->weight)
        return a->weight < b->weight ? -1 : 1;
    return ORDER(b->path.row, a->path.row);
}

static void list_depth_first(struct node *root, struct profile *profile)
{
    AUTO_VEC VEC(struct node *) pending = {0};
    for (struct node *node = root; node; node = pending.count ? pending.items[--pending.count] : NULL) {
        if (node != root)
            VEC_PUSH_IN(&profile->arena, &profile->paths, node->path);
        if (node->callees.count)
            qsort(node->callees.items, node->callees.count, sizeof(struct node *), compare_weight);
        VEC_EACH(callee, &node->callees) {
            (*callee)->path.caller = node == root ? CALLER_NONE : (int64_t)profile->paths.count - 1;
            VEC_PUSH(&pending, *callee);
        }
    }
}

/* What no kept path accounts for gets one of its own, so that the tree's self costs add up to the table's. */
static void add_remainders(const struct tallies *tallies, const size_t *places, struct profile *profile)
{
    AUTO_FREE struct call_path *remainders = xcalloc(profile->rows.count, sizeof(*remainders));
    for (size_t id = 0; id < tallies->rows.count; id++) {
        const struct row_tally *row = tallies->rows.items[id];
        if (!places[id])
            continue;
        struct call_path *remainder = &remainders[places[id] - 1];
        *remainder = empty_path(profile, CALLER_UNKNOWN, places[id] - 1);
        remainder->calls = row->counts.calls;
        for (size_t i = 0; row->columns && i < profile->events.count; i++) {
            remainder->total[i] = row->columns[i].tally.sum;
            remainder->self[i] = row->columns[i].tally.self;
        }
    }
    VEC_EACH(path, &profile->paths) {
        remainders[path->row].calls -= path->calls;
        for (size_t i = 0; i < profile->events.count; i++) {
            remainders[path->row].total[i] -= path->total[i];
            remainders[path->row].self[i] -= path->self[i];
        }
    }
    for (size_t row = 0; row < profile->rows.count; row++) {
        if (remainders[row].calls)
            VEC_PUSH_IN(&profile->arena, &profile->paths, remainders[row]);
        profile->losses.paths_full += remainders[row].calls;
    }
}

void summarise_paths(const struct tallies *tallies, const size_t *places, struct profile *profile)
{
    AUTO_ARENA struct arena scratch = {0};
    struct node *nodes = ARENA_ARRAY(&scratch, struct node, tallies->paths.count), root = {0};
    /* Backwards, so that callees are done before their callers. */
    for (size_t id = tallies->paths.count; id-- > 0;) {
        const struct path_tally *tally = tallies->paths.items[id];
        if (!tally || !(tally->figures || nodes[id].callees.count) ||
            tally->path.row >= tallies->rows.count || !places[tally->path.row])
            continue;
        fill_node(profile, tally, places[tally->path.row] - 1, &nodes[id]);
        struct node *caller = tally->path.caller == PT_NO_PATH ? &root : &nodes[tally->path.caller];
        caller->weight += nodes[id].weight;
        VEC_PUSH_IN(&scratch, &caller->callees, &nodes[id]);
    }
    list_depth_first(&root, profile);
    add_remainders(tallies, places, profile);
}
