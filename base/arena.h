// SPDX-License-Identifier: GPL-2.0-only
/* Memory that is freed all at once. A zeroed arena is empty and ready. */
#pragma once

#include "base/alloc.h"

struct arena {
    struct arena_block *newest;
};

#define AUTO_ARENA CLEANUP(arena_free)
#define ARENA_NEW(arena, type) ((type *)arena_alloc(arena, sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (count)))

/* Zeroed, and aligned for any type. */
void *arena_alloc(struct arena *arena, size_t size);
void *arena_copy(struct arena *arena, const void *data, size_t size);
char *arena_strdup(struct arena *arena, const char *text);
char *arena_strndup(struct arena *arena, const char *text, size_t length);
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
void arena_free(struct arena *arena);
