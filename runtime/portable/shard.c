// SPDX-License-Identifier: GPL-2.0-only
#include "portable/shard.h"

#include "portable/stat.h"

pt_u64 pt_cells_plan(struct pt_cells *cells, const struct pt_map_shape *shape)
{
    const pt_u64 words = shape->value_type == PT_STATISTIC ? PT_STAT_WORDS(shape->stat.buckets) : 1;
    *cells = (struct pt_cells){.size = (pt_u32)(sizeof(struct pt_cell) + words * sizeof(pt_u64))};
    return (pt_u64)cells->size * shape->capacity;
}

static void move_part(const struct pt_map_shape *shape, void *whole, void *part)
{
    if (shape->value_type == PT_STATISTIC) {
        pt_stat_merge(whole, part, &shape->stat);
        pt_stat_clear(part, &shape->stat);
    } else {
        *(pt_u64 *)whole += *(pt_u64 *)part;
        *(pt_u64 *)part = 0;
    }
}

void pt_shard_merge(const struct pt_global *global, char *shard)
{
    void *part = shard + global->shard_offset;
    if (!global->shape->key_count) {
        move_part(global->shape, global->storage, part);
        return;
    }
    for (struct pt_cells *cells = part; cells->latest;) {
        struct pt_cell *cell = pt_cell_at(cells, cells->latest);
        move_part(global->shape, pt_map_value(global->storage, cells->latest), cell + 1);
        cell->in_use = 0;
        cells->latest = cell->earlier;
    }
}
