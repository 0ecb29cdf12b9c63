// SPDX-License-Identifier: GPL-2.0-only
/* The parts of a sharded global: see abi/shard.h. The caller has the part to itself. */
#pragma once

#include "abi/shard.h"
#include "abi/tables.h"

/* The value follows. Cells in use are chained, so that a merge costs only as much as was added. */
struct pt_cell {
    pt_u32 in_use, earlier;
};

/* Sets the size of a cell, and returns how many zeroed bytes `memory` needs. */
pt_u64 pt_cells_plan(struct pt_cells *cells, const struct pt_map_shape *shape);

static inline struct pt_cell *pt_cell_at(const struct pt_cells *cells, pt_u32 row)
{
    return (struct pt_cell *)(cells->memory + (pt_u64)cells->size * (row - 1));
}

static inline void *pt_cell_use(struct pt_cells *cells, pt_u32 row)
{
    struct pt_cell *cell = pt_cell_at(cells, row);
    if (pt_unlikely(!cell->in_use)) {
        *cell = (struct pt_cell){1, cells->latest};
        cells->latest = row;
    }
    return cell + 1;
}

/* Adds the global's part of that shard to the global, and empties the part. */
void pt_shard_merge(const struct pt_global *global, char *shard);
