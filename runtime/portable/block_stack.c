// SPDX-License-Identifier: GPL-2.0-only
#include "portable/block_stack.h"

#include "portable/freestanding.h"

struct pt_spare_block {
    struct pt_spare_block *below;
};

void pt_block_stack_add(struct pt_block_stack *stack, void *block)
{
    struct pt_spare_block *spare = block;
    __atomic_fetch_add(&stack->count, 1, __ATOMIC_RELAXED);
    spare->below = __atomic_load_n(&stack->top, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(&stack->top, &spare->below, spare, false, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED))
        continue;
}

void *pt_block_stack_take(struct pt_block_stack *stack)
{
    struct pt_spare_block *spare = __atomic_load_n(&stack->top, __ATOMIC_ACQUIRE);
    /* If another CPU has taken it, `below` may be anything, but then the exchange fails. */
    while (spare &&
           !__atomic_compare_exchange_n(&stack->top, &spare, __atomic_load_n(&spare->below, __ATOMIC_RELAXED),
                                        false, __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE))
        continue;
    if (!spare)
        return NULL;
    __atomic_fetch_sub(&stack->count, 1, __ATOMIC_RELAXED);
    __atomic_store_n(&spare->below, NULL, __ATOMIC_RELAXED);
    return spare;
}
