// SPDX-License-Identifier: GPL-2.0-only
#include "portable/row_index.h"

#include "abi/text.h"
#include "portable/freestanding.h"
#include "portable/hash.h"

#define NO_ENTRY 0xffffffffU

static pt_u64 plan_table(struct pt_row_index_table *table, pt_u32 capacity, pt_u64 entry_size)
{
    /* At most half of the slots are used, so a search always ends, and soon. */
    *table = (struct pt_row_index_table){
        .slot_count = 2 * pt_power_of_two(capacity), .entry_size = (pt_u32)entry_size, .capacity = capacity};
    return table->slot_count * sizeof(pt_u32) + capacity * entry_size;
}

static char *place_table(struct pt_row_index_table *table, char *memory)
{
    table->slots = (pt_u32 *)memory;
    table->entries = (char *)(table->slots + table->slot_count);
    return table->entries + (pt_u64)table->capacity * table->entry_size;
}

pt_u64 pt_row_index_plan(struct pt_row_index *row_index, pt_u32 sites, pt_u32 keys, pt_u32 paths,
                         pt_u32 string_size)
{
    *row_index = (struct pt_row_index){
        .site_count = sites, .row_count = sites + keys, .path_count = sites + keys + paths};
    return plan_table(&row_index->keys, keys, sizeof(struct pt_row_index_key) + string_size) +
           plan_table(&row_index->paths, paths, sizeof(struct pt_row_index_path));
}

void pt_row_index_place(struct pt_row_index *row_index, void *memory)
{
    place_table(&row_index->paths, place_table(&row_index->keys, memory));
}

static void *entry_at(const struct pt_row_index_table *table, pt_u32 index)
{
    return table->entries + (pt_u64)index * table->entry_size;
}

const void *pt_row_index_entry(const struct pt_row_index_table *table, pt_u32 slot, pt_u32 *index)
{
    /* Pairs with the release in intern. */
    pt_u32 stored = __atomic_load_n(&table->slots[slot], __ATOMIC_ACQUIRE);
    *index = stored - 1;
    return stored ? entry_at(table, *index) : NULL;
}

/* An entry: `size` bytes of head, and a string after them or none. */
struct wanted {
    const void *head;
    pt_u32 size;
    const char *string;
};

static bool matches(const char *entry, const struct wanted *wanted)
{
    for (pt_u32 i = 0; i < wanted->size / sizeof(pt_u32); i++) {
        pt_u32 have, want;
        memcpy(&have, entry + i * sizeof(have), sizeof(have));
        memcpy(&want, (const char *)wanted->head + i * sizeof(want), sizeof(want));
        if (have != want)
            return false;
    }
    return !wanted->string || pt_string_compare(entry + wanted->size, wanted->string) == 0;
}

static pt_u32 make_entry(struct pt_row_index_table *table, const struct wanted *wanted)
{
    /* Checked first, so that the count of a full table stops growing. */
    if (__atomic_load_n(&table->count, __ATOMIC_RELAXED) >= table->capacity)
        return NO_ENTRY;
    pt_u32 index = __atomic_fetch_add(&table->count, 1, __ATOMIC_RELAXED);
    if (index >= table->capacity)
        return NO_ENTRY;
    char *entry = memcpy(entry_at(table, index), wanted->head, wanted->size);
    if (wanted->string)
        memcpy(entry + wanted->size, wanted->string, (pt_u64)pt_string_length(wanted->string) + 1);
    return index;
}

static pt_u32 home_of(const struct pt_row_index_table *table, pt_u64 hash)
{
    return (pt_u32)((hash >> 32) * table->slot_count >> 32);
}

static PT_NOINLINE pt_u32 intern(struct pt_row_index_table *table, pt_u64 hash, const struct wanted *wanted)
{
    pt_u32 made = NO_ENTRY;
    for (pt_u32 slot = home_of(table, hash);; slot = (slot + 1) & (table->slot_count - 1)) {
        pt_u32 stored = __atomic_load_n(&table->slots[slot], __ATOMIC_ACQUIRE);
        if (!stored) {
            if (made == NO_ENTRY)
                made = make_entry(table, wanted);
            if (made == NO_ENTRY || __atomic_compare_exchange_n(&table->slots[slot], &stored, made + 1, false,
                                                                __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
                return made;
        }
        if (matches(entry_at(table, stored - 1), wanted))
            return stored - 1;
    }
}

pt_u32 pt_row_index_row(struct pt_row_index *row_index, pt_u32 site, pt_s64 number, const char *string)
{
    const struct pt_key_report key = {site, string != NULL, number};
    pt_u64 hash = string ? pt_hash_string(site, string) : pt_hash_number(site, (pt_u64)number);
    pt_u32 index = intern(&row_index->keys, hash, &(struct wanted){&key, sizeof(key), string});
    return index == NO_ENTRY ? PT_NO_ROW : row_index->site_count + index;
}

PT_NOINLINE bool pt_row_index_path_has(const struct pt_row_index *row_index, pt_u32 path, pt_u32 row)
{
    while (path != PT_NO_PATH && path >= row_index->row_count) {
        const struct pt_path_report *step = entry_at(&row_index->paths, path - row_index->row_count);
        if (step->row == row)
            return true;
        path = step->caller;
    }
    return path == row;
}

static PT_NOINLINE pt_u32 add_path(struct pt_row_index *row_index, pt_u32 caller, pt_u32 row,
                                   bool *is_recursive)
{
    const struct pt_row_index_path entry = {{caller, row}, pt_row_index_path_has(row_index, caller, row)};
    const pt_u32 index =
        intern(&row_index->paths, pt_hash_number(caller, row), &(struct wanted){&entry, sizeof(entry), NULL});
    if (index == NO_ENTRY)
        return PT_LOST_PATH;
    *is_recursive = entry.is_recursive;
    return row_index->row_count + index;
}

pt_u32 pt_row_index_path(struct pt_row_index *row_index, pt_u32 caller, pt_u32 row, bool *is_recursive)
{
    const struct pt_row_index_table *table = &row_index->paths;
    if (pt_unlikely(caller >= PT_LOST_PATH)) {
        if (caller == PT_LOST_PATH)
            return PT_LOST_PATH;
        *is_recursive = false;
        return row;
    }
    for (pt_u32 slot = home_of(table, pt_hash_number(caller, row));;
         slot = (slot + 1) & (table->slot_count - 1)) {
        const pt_u32 stored = __atomic_load_n(&table->slots[slot], __ATOMIC_ACQUIRE);
        if (pt_unlikely(!stored))
            return add_path(row_index, caller, row, is_recursive);
        const struct pt_row_index_path *entry =
            (const struct pt_row_index_path *)table->entries + (stored - 1);
        if (pt_likely(entry->path.caller == caller && entry->path.row == row)) {
            *is_recursive = entry->is_recursive;
            return row_index->row_count + (stored - 1);
        }
    }
}

pt_u32 pt_row_index_site_of(const struct pt_row_index *row_index, pt_u32 row)
{
    if (row < row_index->site_count)
        return row;
    return ((const struct pt_row_index_key *)entry_at(&row_index->keys, row - row_index->site_count))
        ->key.site;
}
