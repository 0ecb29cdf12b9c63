// SPDX-License-Identifier: GPL-2.0-only
/* Typed growing arrays. A zeroed vector is empty. One vector lives either on the heap or in one arena. */
#pragma once

#include "base/arena.h"

#define VEC(type)               \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

typedef VEC(const char *) string_vec;

/* With a NULL arena the items are on the heap, until VEC_FREE or the end of an AUTO_VEC's scope. */
#define VEC_PUSH_IN(arena, vec, ...)                                                                \
    do {                                                                                            \
        __typeof__(vec) vec_ = (vec);                                                               \
        __typeof__(*vec_->items) item_ = __VA_ARGS__;                                               \
        if (vec_->count == vec_->capacity)                                                          \
            vec_->items = vec_grow(arena, vec_->items, &vec_->capacity, sizeof(__typeof__(item_))); \
        vec_->items[vec_->count++] = item_;                                                         \
    } while (0)
#define VEC_PUSH(vec, ...) VEC_PUSH_IN(NULL, vec, __VA_ARGS__)
#define VEC_FREE(vec) vec_free(vec)
#define AUTO_VEC CLEANUP(vec_free)

/* `item` points at each element in turn. The loop must not push to the vector. */
#define VEC_EACH(item, vec) \
    for (__auto_type item = (vec)->items; item && item < (vec)->items + (vec)->count; item++)

void *vec_grow(struct arena *arena, void *items, size_t *capacity, size_t item_size);
void vec_free(void *vec);
