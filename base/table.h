// SPDX-License-Identifier: GPL-2.0-only
/* A hash table from strings to pointers, in an arena. A zeroed table is empty. Keys are not copied. */
#pragma once

#include "base/arena.h"

struct table_entry {
    const char *key;
    void *value;
};

struct table {
    struct table_entry *entries;
    size_t count, capacity;
};

/* Visits the entries in no particular order. */
#define TABLE_EACH(entry, table) \
    for (struct table_entry *entry = table_next(table, NULL); entry; entry = table_next(table, entry))

/* NULL when the key is absent. */
void *table_get(const struct table *table, const char *key);
void table_set(struct arena *arena, struct table *table, const char *key, void *value);
struct table_entry *table_next(const struct table *table, struct table_entry *previous);
