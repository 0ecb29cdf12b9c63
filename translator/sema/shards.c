// SPDX-License-Identifier: GPL-2.0-only
/*
 * Finds the globals that hot handlers, those that every CPU may run at once, only add to. abi/shard.h says
 * what becomes of them.
 */
#include "sema/passes.h"

/* A larger array stays whole, since its cells would take this much on every CPU. */
enum {
    MOST_SHARD_BYTES = 8 << 20
};

struct hot_use {
    bool adds, does_more;
};

static bool is_addition(const struct node *node)
{
    return node->kind == NODE_AGGREGATE ||
           (node_changes_place(node) && (node->op == OP_ADD || node->op == OP_SUBTRACT));
}

static void find_uses(struct hot_use *uses, const struct routine *routine, const struct node *node);

static void find_uses_from(struct hot_use *uses, const struct routine *routine, const struct node *parent,
                           size_t first)
{
    for (size_t i = first; i < parent->children.count; i++)
        find_uses(uses, routine, node_child(parent, i));
}

static void find_uses(struct hot_use *uses, const struct routine *routine, const struct node *node)
{
    if (!node)
        return;
    if (node->kind == NODE_NAME && node->variable && node->variable->global)
        uses[node->variable->index].does_more = true;
    if (node->kind != NODE_EXPRESSION || !is_addition(node_child(node, 0))) {
        find_uses_from(uses, routine, node, 0);
        return;
    }
    const struct node *addition = node_child(node, 0), *place = node_child(addition, 0);
    const struct variable *variable = place_variable(place);
    if (variable->global) {
        uses[variable->index].adds = true;
        /* A cold handler would not see what a function that it shares had just added to a shard. */
        uses[variable->index].does_more |= routine->is_cold;
    }
    find_uses_from(uses, routine, place, 1);
    find_uses_from(uses, routine, addition, 1);
}

static void mark_routines(struct sema *sema)
{
    VEC_EACH(handler, &sema->program->handlers) {
        const unsigned places = (*handler)->places;
        AUTO_VEC routine_vec reached = {0};
        if (places)
            graph_reach(sema, (*handler)->routine, &reached);
        VEC_EACH(routine, &reached)
            *(places & ~(unsigned)PLACES_COLD ? &(*routine)->is_hot : &(*routine)->is_cold) = true;
    }
}

static bool can_shard(const struct variable *global)
{
    const uint64_t words = 1 + (global->is_statistic ? PT_STAT_WORDS(global->stat.buckets) : 1);
    return !global->global->wraps && global->capacity * words * sizeof(pt_u64) <= MOST_SHARD_BYTES;
}

void shards_choose(struct sema *sema)
{
    const struct program *program = sema->program;
    struct hot_use *uses = ARENA_ARRAY(sema->arena, struct hot_use, program->globals.count);
    mark_routines(sema);
    VEC_EACH(routine, &program->routines)
        if ((*routine)->is_hot || (*routine)->kind == ROUTINE_CONDITION)
            find_uses(uses, *routine, (*routine)->body);
    VEC_EACH(global, &program->globals) {
        const struct hot_use *use = &uses[(*global)->index];
        (*global)->is_sharded = use->adds && !use->does_more && can_shard(*global);
    }
}
