// SPDX-License-Identifier: GPL-2.0-only
/*
 * A global that hot probes only add to is sharded: each CPU adds to a part of its own, so that no cache line
 * is written by two. A handler that uses it in any other way first has the parts merged into the global
 * itself.
 *
 * A scalar's part is a value of its type. An array's keys stay in the one table, so its size and order are
 * those of any array; its part is a cell for each row.
 */
#pragma once

#include "abi/map.h"

struct pt_cells {
    char *memory;
    pt_u32 size;   /* of one */
    pt_u32 latest; /* the row of the cell that came into use last, or 0 */
};

/* As pt_map_insert, but it gives this CPU's part of the value. Other CPUs may be doing the same. */
void *pt_shard_insert(struct pt_context *c, pt_u32 where, struct pt_map *map, const union pt_key *keys,
                      struct pt_cells *cells);

struct pt_known_row {
    pt_u64 removals;
    pt_u32 row; /* 0 until it is known */
};

/* The same, for keys that are fixed for each site, such as ppfunc(). `known` is this site's, and saves the
 * search. */
void *pt_shard_insert_known(struct pt_context *c, pt_u32 where, struct pt_map *map, const union pt_key *keys,
                            struct pt_cells *cells, struct pt_known_row *known);
