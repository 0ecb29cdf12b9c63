// SPDX-License-Identifier: GPL-2.0-only
/* Arrays. One implementation serves every shape. The caller holds the global's lock. */
#pragma once

#include "abi/stat.h"

#define PT_MAX_KEYS 9

enum pt_value_type {
    PT_NUMBER,
    PT_STRING,
    PT_STATISTIC,
};

union pt_key {
    pt_s64 number;
    const char *string; /* shorter than MAXSTRINGLEN, and readable in whole words: see PT_TEXT */
};

struct pt_map_shape {
    const char *name;
    pt_u32 capacity;
    pt_u32 wraps; /* a full array drops its oldest row */
    pt_u32 key_count;
    pt_u32 string_keys; /* bit n: key n is a string */
    pt_u32 value_type;
    pt_u32 orders; /* how many sorted `foreach` statements there are over it: each has its own */
    struct pt_stat_shape stat;
};

/* Rows are numbered from 1, and 0 is none. Generated code declares a zeroed one, and the runtime fills it in.
 */
struct pt_map {
    const struct pt_map_shape *shape;
    char *rows;
    pt_u32 *chains, *orders;
    pt_u32 row_size, value_offset, key_offsets[PT_MAX_KEYS];
    pt_u32 chain_mask, count, never_used, free_row, oldest, newest;
    pt_u64 removals;   /* while it stands still, each key keeps its row */
    pt_u32 is_growing; /* the lock between CPUs that add rows to a sharded array */
};

/* A value is a pt_s64, the characters of a string or a struct pt_stat. Null when the row is absent. */
void *pt_map_find(const struct pt_map *map, const union pt_key *keys);
/* The row's value, which starts as 0 or empty. Fails, and returns null, when the array is full. */
void *pt_map_insert(struct pt_context *c, pt_u32 where, struct pt_map *map, const union pt_key *keys);
void pt_map_clear(struct pt_map *map);

/* In a slice, bit n of `wildcards` says that key n is `*`. With none, these take constant time. */
bool pt_map_contains(const struct pt_map *map, const union pt_key *keys, pt_u32 wildcards);
void pt_map_delete(struct pt_map *map, const union pt_key *keys, pt_u32 wildcards);

/* A walk over the rows, oldest first: `for (row = map->oldest; row; row = pt_map_next(map, row))`. */
pt_u32 pt_map_next(const struct pt_map *map, pt_u32 row);
bool pt_map_row_matches(const struct pt_map *map, pt_u32 row, const union pt_key *keys, pt_u32 wildcards);
union pt_key pt_map_key(const struct pt_map *map, pt_u32 row, pt_u32 index);
void *pt_map_value(const struct pt_map *map, pt_u32 row);

#define PT_SORT_BY_VALUE PT_MAX_KEYS

struct pt_sort {
    pt_u32 order;  /* which of the shape's orders to fill */
    pt_u32 column; /* a key's index, or PT_SORT_BY_VALUE */
    pt_u32 extractor;
    pt_u32 descending;
};

/* The map->count rows in that order; equal ones stay oldest first. Needs the lock for writing. */
const pt_u32 *pt_map_sort(struct pt_map *map, const struct pt_sort *sort);
