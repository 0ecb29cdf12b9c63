// SPDX-License-Identifier: GPL-2.0-only
/*
 * Zeroed memory that waits for whichever CPU needs it first. A block is never put back, so taking one needs
 * no lock. Context: any.
 */
#pragma once

#include "abi/types.h"

#define PT_BLOCK_SIZE 16384

struct pt_block_stack {
    struct pt_spare_block *top;
    pt_u32 count;
};

/* `block` has PT_BLOCK_SIZE zeroed bytes. */
void pt_block_stack_add(struct pt_block_stack *stack, void *block);
/* Null if there is none. */
void *pt_block_stack_take(struct pt_block_stack *stack);

static inline pt_u32 pt_block_stack_count(const struct pt_block_stack *stack)
{
    return __atomic_load_n(&stack->count, __ATOMIC_RELAXED);
}
