// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/flow.h"

#include <string.h>

typedef VEC(size_t) index_vec;

/* The first instruction that starts at the address or after it. */
static size_t index_from(const struct function *function, uint64_t address)
{
    const instruction_vec *all = &function->instructions;
    size_t low = 0, high = all->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (all->items[middle].offset < address - function->start)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static size_t index_at(const struct function *function, uint64_t address)
{
    const instruction_vec *all = &function->instructions;
    const size_t index = index_from(function, address);
    return index < all->count && all->items[index].offset == address - function->start ? index : OUTSIDE;
}

const struct instruction *flow_call_before(const struct function *function, uint64_t address)
{
    const size_t next = index_from(function, address);
    const struct instruction *call = next ? &function->instructions.items[next - 1] : NULL;
    return call && call->flow == FLOW_CALL && function->start + call->offset + call->size == address ? call
                                                                                                     : NULL;
}

struct successors flow_successors(const struct function *function, size_t index)
{
    const struct instruction *instruction = &function->instructions.items[index];
    const enum flow flow = instruction->flow;
    struct successors next = {0};
    size_t target =
        flow == FLOW_BRANCH || flow == FLOW_JUMP ? index_at(function, instruction->target) : OUTSIDE;
    if (target != OUTSIDE)
        next.indexes[next.count++] = target;
    if ((flow == FLOW_NEXT || flow == FLOW_BRANCH || flow == FLOW_CALL) &&
        index + 1 < function->instructions.count)
        next.indexes[next.count++] = index + 1;
    return next;
}

bool flow_leaves(const struct function *function, size_t index)
{
    const struct instruction *instruction = &function->instructions.items[index];
    return instruction->flow == FLOW_CALL ||
           ((instruction->flow == FLOW_JUMP || instruction->flow == FLOW_BRANCH) &&
            instruction->target - function->start >= function->size);
}

static bool ends_call(const struct function *function, size_t index)
{
    const enum flow flow = function->instructions.items[index].flow;
    return flow == FLOW_RETURN || (flow != FLOW_CALL && flow_leaves(function, index));
}

/* Flags what follows `from`, within `allowed`. */
static void spread(const struct function *function, size_t from, const bool *allowed, bool *reached)
{
    AUTO_VEC index_vec pending = {0};
    VEC_PUSH(&pending, from);
    while (pending.count) {
        struct successors next = flow_successors(function, pending.items[--pending.count]);
        for (size_t i = 0; i < next.count; i++) {
            if (allowed[next.indexes[i]] && !reached[next.indexes[i]]) {
                reached[next.indexes[i]] = true;
                VEC_PUSH(&pending, next.indexes[i]);
            }
        }
    }
}

static bool leads_on(const struct function *function, size_t index, size_t from, size_t to,
                     const bool *leading)
{
    struct successors next = flow_successors(function, index);
    for (size_t i = 0; i < next.count; i++)
        if (next.indexes[i] == to || (leading[next.indexes[i]] && next.indexes[i] != from))
            return true;
    return to == OUTSIDE && ends_call(function, index);
}

bool *flow_between(struct arena *arena, const struct function *function, size_t from, size_t to,
                   const bool *probed)
{
    const size_t count = function->instructions.count, start = from == OUTSIDE ? 0 : from;
    bool *unprobed = ARENA_ARRAY(arena, bool, count), *reached = ARENA_ARRAY(arena, bool, count),
         *leading = ARENA_ARRAY(arena, bool, count);
    if (from == OUTSIDE && to == 0)
        return reached;
    for (size_t i = 0; i < count; i++)
        unprobed[i] = !probed[i];
    reached[start] = true;
    spread(function, start, unprobed, reached);
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = count; i--;)
            if (reached[i] && !leading[i] && leads_on(function, i, from, to, leading))
                grew = leading[i] = true;
    }
    /* It got there all the same, by a jump table or through code that lies elsewhere. */
    return leading[start] ? leading : reached;
}

bool *flow_loops(struct arena *arena, const struct function *function, const bool *set, const bool *cut)
{
    const size_t count = function->instructions.count;
    bool *loops = ARENA_ARRAY(arena, bool, count);
    AUTO_FREE bool *allowed = xcalloc(count, sizeof(bool)), *reached = xcalloc(count, sizeof(bool));
    for (size_t i = 0; i < count; i++)
        allowed[i] = set[i] && !cut[i];
    for (size_t i = 0; i < count; i++) {
        if (!allowed[i])
            continue;
        memset(reached, 0, count);
        spread(function, i, allowed, reached);
        loops[i] = reached[i];
    }
    return loops;
}

bool *flow_loop_entries(struct arena *arena, const struct function *function, const bool *loops)
{
    bool *entries = ARENA_ARRAY(arena, bool, function->instructions.count);
    entries[0] = loops[0];
    for (size_t index = 0; index < function->instructions.count; index++) {
        struct successors next = flow_successors(function, index);
        for (size_t i = 0; !loops[index] && i < next.count; i++)
            entries[next.indexes[i]] |= loops[next.indexes[i]];
    }
    return entries;
}

bool *flow_block_starts(struct arena *arena, const struct function *function)
{
    bool *starts = ARENA_ARRAY(arena, bool, function->instructions.count);
    starts[0] = true;
    for (size_t index = 0; index < function->instructions.count; index++) {
        struct successors next = flow_successors(function, index);
        if (function->instructions.items[index].flow == FLOW_NEXT)
            continue;
        starts[index] |= flow_leaves(function, index) || ends_call(function, index);
        for (size_t i = 0; i < next.count; i++)
            starts[next.indexes[i]] = true;
    }
    return starts;
}
