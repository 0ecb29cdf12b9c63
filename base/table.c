// SPDX-License-Identifier: GPL-2.0-only
#include "base/table.h"

#include "base/digest.h"

#include <string.h>

static struct table_entry *find_slot(const struct table *table, const char *key)
{
    struct digest digest = digest_start();
    digest_add_string(&digest, key);
    size_t slot = (size_t)(digest.state ^ digest.state >> 88);
    for (;; slot++) {
        struct table_entry *entry = &table->entries[slot & (table->capacity - 1)];
        if (!entry->key || strcmp(entry->key, key) == 0)
            return entry;
    }
}

void *table_get(const struct table *table, const char *key)
{
    return table->count ? find_slot(table, key)->value : NULL;
}

static void grow(struct arena *arena, struct table *table)
{
    struct table grown = {.count = table->count, .capacity = table->capacity ? table->capacity * 2 : 16};
    grown.entries = ARENA_ARRAY(arena, struct table_entry, grown.capacity);
    TABLE_EACH(entry, table)
        *find_slot(&grown, entry->key) = *entry;
    *table = grown;
}

void table_set(struct arena *arena, struct table *table, const char *key, void *value)
{
    if (table->count * 2 >= table->capacity)
        grow(arena, table);
    struct table_entry *entry = find_slot(table, key);
    table->count += !entry->key;
    *entry = (struct table_entry){key, value};
}

struct table_entry *table_next(const struct table *table, struct table_entry *previous)
{
    for (size_t i = previous ? (size_t)(previous - table->entries) + 1 : 0; i < table->capacity; i++)
        if (table->entries[i].key)
            return &table->entries[i];
    return NULL;
}
