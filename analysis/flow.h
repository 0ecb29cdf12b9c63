// SPDX-License-Identifier: GPL-2.0-only
/* The ways through one function's instructions. A set has a flag for each of them, by index. */
#pragma once

#include "analysis/symtab.h"

/* In place of an index: the function's start, as where a range comes from, or its end, as where it goes. */
#define OUTSIDE SIZE_MAX

/* A call, or a jump out of the function. */
bool flow_leaves(const struct function *function, size_t index);
/* The call that returns to the address, or NULL. */
const struct instruction *flow_call_before(const struct function *function, uint64_t address);

/* What can run from `from` on, and before `to`, without passing a probed instruction. */
bool *flow_between(struct arena *arena, const struct function *function, size_t from, size_t to,
                   const bool *probed);
/* Those of the set that are on a loop within it, less any loop through `cut`. */
bool *flow_loops(struct arena *arena, const struct function *function, const bool *set, const bool *cut);
/* Those of `loops` that can be reached from outside it. */
bool *flow_loop_entries(struct arena *arena, const struct function *function, const bool *loops);
/* The first of each basic block, and each call and the instruction after it. */
bool *flow_block_starts(struct arena *arena, const struct function *function);

struct successors {
    size_t count, indexes[2];
};

/* The instructions of the function that may run next. */
struct successors flow_successors(const struct function *function, size_t index);
