// SPDX-License-Identifier: GPL-2.0-only
/* Setting up an array. Its operations are in abi/map.h. */
#pragma once

#include "abi/map.h"

/* Lays out `map`, and returns how many bytes it needs. */
pt_u64 pt_map_plan(struct pt_map *map, const struct pt_map_shape *shape, pt_u32 string_size);
/* `memory` is that many bytes, zeroed. */
void pt_map_place(struct pt_map *map, void *memory);
