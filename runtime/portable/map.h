// SPDX-License-Identifier: GPL-2.0-only
/* What the rest of the runtime needs of arrays, besides abi/map.h. */
#pragma once

#include "abi/map.h"

/* Lays out `map`, and returns how many bytes it needs. */
pt_u64 pt_map_plan(struct pt_map *map, const struct pt_map_shape *shape, pt_u32 string_size);
/* `memory` is that many bytes, zeroed. */
void pt_map_place(struct pt_map *map, void *memory);

/* 0 when it is absent. It may run beside one pt_map_add_row, unless the array wraps. */
pt_u32 pt_map_row(const struct pt_map *map, const union pt_key *keys);
/* As pt_map_insert, but it gives the row, or 0. */
pt_u32 pt_map_add_row(struct pt_context *c, pt_u32 where, struct pt_map *map, const union pt_key *keys);
