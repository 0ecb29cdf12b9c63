// SPDX-License-Identifier: GPL-2.0-only
#include "base/vec.h"

#include <stdlib.h>
#include <string.h>

void *vec_grow(struct arena *arena, void *items, size_t *capacity, size_t item_size)
{
    size_t old_capacity = *capacity;
    *capacity = old_capacity ? old_capacity * 2 : 4;
    if (!arena)
        return xreallocarray(items, *capacity, item_size);
    void *grown = arena_alloc(arena, *capacity * item_size);
    return old_capacity ? memcpy(grown, items, old_capacity * item_size) : grown;
}

void vec_free(void *vec)
{
    VEC(void) untyped;
    memcpy(&untyped, vec, sizeof(untyped));
    free(untyped.items);
    memset(vec, 0, sizeof(untyped));
}
