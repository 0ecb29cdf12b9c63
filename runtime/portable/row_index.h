// SPDX-License-Identifier: GPL-2.0-only
/*
 * Numbers for the profile's rows and call paths, the same on every CPU. Entries are only ever added, and are
 * whole before a slot points at them, so no lock is needed. Context: any.
 */
#pragma once

#include "portable/account.h"

struct pt_catalog_key {
    struct pt_key_report key;
    char string[];
};

struct pt_catalog_table {
    pt_u32 *slots; /* 0, or an entry's index plus 1 */
    char *entries;
    pt_u32 slot_count, entry_size, capacity, count;
};

/* Rows: each site's own, then the keyed ones. Paths: each row's own without a caller, then the nested ones.
 */
struct pt_catalog {
    pt_u32 site_count, row_count, path_count;
    struct pt_catalog_table keys, paths;
};

/* Returns how many zeroed bytes pt_catalog_place needs. */
pt_u64 pt_catalog_plan(struct pt_catalog *catalog, pt_u32 sites, pt_u32 keys, pt_u32 paths,
                       pt_u32 string_size);
void pt_catalog_place(struct pt_catalog *catalog, void *memory);

/* `string` is null for a number. PT_NO_ROW when the table is full. */
pt_u32 pt_catalog_row(struct pt_catalog *catalog, pt_u32 site, pt_s64 number, const char *string);
/* PT_LOST_PATH when the table is full. */
pt_u32 pt_catalog_path(struct pt_catalog *catalog, pt_u32 caller, pt_u32 row);
pt_u32 pt_catalog_site_of(const struct pt_catalog *catalog, pt_u32 row);

/* The entry that a slot points at, and its index; null for an empty slot. */
const void *pt_catalog_entry(const struct pt_catalog_table *table, pt_u32 slot, pt_u32 *index);
