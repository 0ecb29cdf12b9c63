// SPDX-License-Identifier: GPL-2.0-only
#include "results/call_tree.h"

#include "results/text.h"

#include <stdio.h>
#include <string.h>

static const struct tree_function *add_function(struct call_tree *tree, const char *label, const char *module)
{
    struct arena *arena = &tree->arena;
    struct tree_function *function = ARENA_NEW(arena, struct tree_function);
    *function = (struct tree_function){arena_strdup(arena, label), text_printable(arena, module),
                                       tree->functions.count};
    VEC_PUSH_IN(arena, &tree->functions, function);
    table_set(arena, &tree->by_label, function->label, function);
    return function;
}

static struct tree_node *provide_node(struct call_tree *tree, const struct tree_node *caller,
                                      const struct tree_function *function)
{
    struct arena *arena = &tree->arena;
    char place[48];
    snprintf(place, sizeof(place), "%zu %zu", caller ? caller->index + 1 : 0, function->index);
    struct tree_node *node = table_get(&tree->by_place, place);
    if (node)
        return node;
    node = ARENA_NEW(arena, struct tree_node);
    *node = (struct tree_node){caller, function, tree->nodes.count,
                               .self = ARENA_ARRAY(arena, uint64_t, tree->events.count)};
    VEC_PUSH_IN(arena, &tree->nodes, node);
    table_set(arena, &tree->by_place, arena_strdup(arena, place), node);
    return node;
}

struct tree_node *call_tree_node(struct call_tree *tree, const struct tree_node *caller, const char *label,
                                 const char *module)
{
    return provide_node(tree, caller, table_get(&tree->by_label, label) ?: add_function(tree, label, module));
}

struct call_tree call_tree_of_profile(const struct profile *profile)
{
    struct call_tree tree = {.events = profile->events};
    VEC_EACH(row, &profile->rows)
        add_function(&tree, text_printable(&tree.arena, row_label(&tree.arena, row)), row->module);
    struct tree_node **nodes = ARENA_ARRAY(&tree.arena, struct tree_node *, profile->paths.count);
    for (size_t i = 0; tree.functions.count && i < profile->paths.count; i++) {
        const struct call_path *path = &profile->paths.items[i];
        const struct tree_node *caller = path->caller == CALLER_UNKNOWN
                                             ? call_tree_node(&tree, NULL, "[callers not kept]", "")
                                         : path->caller == CALLER_NONE ? NULL
                                                                       : nodes[path->caller];
        nodes[i] = provide_node(&tree, caller, tree.functions.items[path->row]);
        nodes[i]->calls += path->calls;
        for (size_t event = 0; event < tree.events.count; event++)
            nodes[i]->self[event] += path->self[event];
    }
    return tree;
}

/* A frame is a label, as function_label() makes them. */
static struct tree_node *frame_node(struct call_tree *tree, const struct tree_node *caller, const char *frame)
{
    AUTO_ARENA struct arena arena = {0};
    const char *colon = strchr(frame, ':');
    return call_tree_node(tree, caller, text_printable(&arena, frame),
                          colon ? arena_strndup(&arena, frame, (size_t)(colon - frame)) : "kernel");
}

static void add_samples(struct tree_node *node, uint64_t samples, uint64_t events)
{
    node->calls += samples;
    node->self[0] += events;
}

struct call_tree call_tree_of_samples(const struct samples *samples)
{
    struct call_tree tree = {.is_sampled = true};
    VEC_PUSH_IN(&tree.arena, &tree.events, samples->event);
    VEC_EACH(stack, &samples->stacks) {
        struct tree_node *node = NULL;
        VEC_EACH(frame, &stack->frames)
            node = frame_node(&tree, node, *frame);
        if (node)
            add_samples(node, stack->samples, stack->events);
    }
    for (size_t i = 0; !samples->stacks.count && i < samples->functions.count; i++) {
        const struct sampled_function *function = &samples->functions.items[i];
        add_samples(frame_node(&tree, NULL, sampled_label(&tree.arena, function)), function->samples,
                    function->events);
    }
    return tree;
}

void call_tree_free(struct call_tree *tree)
{
    arena_free(&tree->arena);
}
