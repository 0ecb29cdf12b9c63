// SPDX-License-Identifier: GPL-2.0-only
/*
 * Numbers for the profile's rows and call paths, the same on every CPU. Entries are only ever added, and are
 * whole before a slot points at them, so no lock is needed. Context: any.
 */
#pragma once

#include "portable/account.h"

struct pt_row_index_key {
    struct pt_key_report key;
    char string[];
};

struct pt_row_index_path {
    struct pt_path_report path;
    pt_u32 is_recursive; /* its row is among its callers' */
};

struct pt_row_index_table {
    pt_u32 *slots; /* 0, or an entry's index plus 1 */
    char *entries;
    pt_u32 slot_count, entry_size, capacity, count;
};

/* Rows: each site's own, then the keyed ones. Paths: each row's own without a caller, then the nested ones.
 */
struct pt_row_index {
    pt_u32 site_count, row_count, path_count;
    struct pt_row_index_table keys, paths;
};

/* Returns how many zeroed bytes pt_row_index_place needs. */
pt_u64 pt_row_index_plan(struct pt_row_index *row_index, pt_u32 sites, pt_u32 keys, pt_u32 paths,
                         pt_u32 string_size);
void pt_row_index_place(struct pt_row_index *row_index, void *memory);

/* `string` is null for a number. PT_NO_ROW when the table is full. */
pt_u32 pt_row_index_row(struct pt_row_index *row_index, pt_u32 site, pt_s64 number, const char *string);
/* PT_LOST_PATH, with `is_recursive` left alone, when the table is full. */
pt_u32 pt_row_index_path(struct pt_row_index *row_index, pt_u32 caller, pt_u32 row, bool *is_recursive);
/* Whether the row is that of the path or of one of its callers. The path is not PT_LOST_PATH. */
bool pt_row_index_path_has(const struct pt_row_index *row_index, pt_u32 path, pt_u32 row);
pt_u32 pt_row_index_site_of(const struct pt_row_index *row_index, pt_u32 row);

/* The entry that a slot points at, and its index; null for an empty slot. */
const void *pt_row_index_entry(const struct pt_row_index_table *table, pt_u32 slot, pt_u32 *index);
