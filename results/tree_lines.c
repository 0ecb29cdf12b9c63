// SPDX-License-Identifier: GPL-2.0-only
#include "results/tree_lines.h"

#include "results/selection.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A graph's paths with a smaller share are folded, unless the user says otherwise. */
#define GRAPH_MIN_SHARE 0.01

struct node {
    struct tree_line line;
    struct node *caller;
    VEC(struct node *) callees;
    double weight; /* a call that is still open weighs what its finished callees do */
    double order;
    const char *label; /* only to sort by name */
    size_t paths;      /* this one and those below it */
    bool is_shown;
};

struct builder {
    struct arena *arena;
    const struct profile *profile;
    const struct selection *selection;
    struct node *nodes, top;
    struct tree_lines lines;
};

static struct tree_line empty_line(const struct builder *builder, size_t depth)
{
    const size_t events = builder->profile->events.count;
    uint64_t *figures = ARENA_ARRAY(builder->arena, uint64_t, 2 * events);
    return (struct tree_line){.depth = depth, .total = figures, .self = figures + events};
}

static void add_cost(const struct builder *builder, struct tree_line *line, uint64_t calls,
                     const uint64_t *cost)
{
    line->calls += calls;
    for (size_t i = 0; i < builder->profile->events.count; i++)
        line->self[i] = line->total[i] += cost[i];
}

static void make_nodes(struct builder *builder)
{
    const struct profile *profile = builder->profile;
    const char *figure = selection_figure(builder->selection);
    const size_t event = builder->lines.event;
    for (size_t i = profile->paths.count; i-- > 0;) {
        const struct call_path *path = &profile->paths.items[i];
        struct node *node = &builder->nodes[i];
        node->line = (struct tree_line){&profile->rows.items[path->row],
                                        .lacks_callers = path->caller == CALLER_UNKNOWN, .calls = path->calls,
                                        .total = path->total, .self = path->self};
        node->caller = path->caller >= 0 ? &builder->nodes[path->caller] : &builder->top;
        const double self = (double)path->self[event];
        node->weight =
            node->line.lacks_callers ? self : fmax(node->weight + self, (double)path->total[event]);
        node->order = strcmp(figure, "calls") == 0  ? (double)path->calls
                      : strcmp(figure, "self") == 0 ? self
                                                    : node->weight;
        node->label = strcmp(figure, "name") == 0 ? row_label(builder->arena, node->line.row) : NULL;
        /* In a graph, the root's total has these already. */
        if (node->line.lacks_callers && profile->graph.root)
            continue;
        node->caller->weight += node->weight;
        node->caller->paths += ++node->paths;
        VEC_PUSH_IN(builder->arena, &node->caller->callees, node);
    }
    for (struct node *node = builder->nodes; node < builder->nodes + profile->paths.count; node++)
        node->line.depth = node->caller == &builder->top ? 0 : node->caller->line.depth + 1;
    builder->lines.whole = builder->top.weight;
}

static bool is_too_deep(const struct builder *builder, size_t depth)
{
    return builder->selection->depth && depth > builder->selection->depth;
}

/* No callee comes before its caller. */
static int compare_weight(const void *first, const void *second)
{
    const struct node *a = *(struct node *const *)first, *b = *(struct node *const *)second;
    return ORDER(b->weight, a->weight) ?: ORDER(a, b);
}

static int compare_order(const void *first, const void *second)
{
    const struct node *a = *(struct node *const *)first, *b = *(struct node *const *)second;
    return (a->label ? strcmp(a->label, b->label) : ORDER(b->order, a->order)) ?: ORDER(a, b);
}

static void choose_nodes(struct builder *builder)
{
    const struct selection *selection = builder->selection;
    const double share = selection->has_min_share                          ? selection->min_share
                         : builder->profile->graph.root && !selection->top ? GRAPH_MIN_SHARE
                                                                           : 0;
    AUTO_VEC VEC(struct node *) large = {0};
    for (struct node *node = builder->nodes; node < builder->nodes + builder->profile->paths.count; node++)
        if (node->paths && node->weight >= share * builder->lines.whole &&
            !is_too_deep(builder, node->line.depth))
            VEC_PUSH(&large, node);
    if (selection->top && large.count > selection->top) {
        qsort(large.items, large.count, sizeof(struct node *), compare_weight);
        large.count = selection->top;
    }
    VEC_EACH(node, &large)
        (*node)->is_shown = true;
}

/* NULL if every callee is shown. */
static struct node *fold_callees(struct builder *builder, const struct node *caller)
{
    struct node *rest = NULL, *last = NULL;
    size_t paths = 0;
    VEC_EACH(callee, &caller->callees) {
        if ((*callee)->is_shown)
            continue;
        last = *callee;
        if (!rest) {
            rest = ARENA_NEW(builder->arena, struct node);
            rest->line = empty_line(builder, last->line.depth);
        }
        rest->line.folded++;
        paths += last->paths;
        add_cost(builder, &rest->line, last->line.calls,
                 last->line.lacks_callers ? last->line.self : last->line.total);
    }
    /* A name takes no more room than "1 more". */
    if (paths == 1 && !builder->selection->top && !builder->selection->has_min_share)
        return last;
    builder->lines.folded_paths += paths;
    return rest;
}

static void list_nodes(struct builder *builder)
{
    AUTO_VEC VEC(struct node *) pending = {0};
    for (struct node *node = &builder->top; node;
         node = pending.count ? pending.items[--pending.count] : NULL) {
        const bool is_cut = node->callees.count && is_too_deep(builder, node->callees.items[0]->line.depth);
        if (is_cut)
            node->line.self = node->line.total;
        builder->lines.is_cut |= is_cut;
        if (node != &builder->top)
            VEC_PUSH_IN(builder->arena, &builder->lines.all, node->line);
        if (is_cut || !node->callees.count)
            continue;
        struct node *rest = fold_callees(builder, node);
        if (rest)
            VEC_PUSH(&pending, rest);
        qsort(node->callees.items, node->callees.count, sizeof(struct node *), compare_order);
        for (size_t i = node->callees.count; i-- > 0;)
            if (node->callees.items[i]->is_shown)
                VEC_PUSH(&pending, node->callees.items[i]);
    }
}

static void add_calls_without_callers(struct builder *builder)
{
    struct tree_line line = empty_line(builder, 1);
    line.lacks_callers = true;
    VEC_EACH(path, &builder->profile->paths)
        if (path->caller == CALLER_UNKNOWN)
            add_cost(builder, &line, path->calls, path->self);
    if (line.calls)
        VEC_PUSH_IN(builder->arena, &builder->lines.all, line);
}

struct tree_lines tree_lines_of(struct arena *arena, const struct profile *profile,
                                const struct selection *selection)
{
    struct builder builder = {arena, profile, selection,
                              ARENA_ARRAY(arena, struct node, profile->paths.count),
                              .lines.event = selection_event(selection, profile)};
    make_nodes(&builder);
    choose_nodes(&builder);
    list_nodes(&builder);
    if (profile->graph.root)
        add_calls_without_callers(&builder);
    return builder.lines;
}
