// SPDX-License-Identifier: GPL-2.0-only
/* The module's rings, read as one stream in the order in which handlers wrote. */
#pragma once

#include "base/error.h"
#include "portable/ring.h"

#include <stdint.h>

struct rings {
    void *mapping;
    size_t mapped;
    struct pt_ring *rings;
    uint32_t count, last_used;
    uint64_t next_batch;
    char *records; /* a copy of the last batch */
    size_t capacity;
    int64_t gap_deadline; /* in seconds, while the next batch is missing and later ones are there */
    bool is_complete;     /* set it when nothing more will be written */
    bool is_damaged;
};

MUST_CHECK struct error *rings_map(struct rings *rings, int device, const struct pt_config *config);
void rings_unmap(struct rings *rings);
/* Copies the next batch to `records`. Its size is 0 if it has not come yet. After a failure, this only makes
 * room. */
MUST_CHECK struct error *rings_take(struct rings *rings, size_t *size);
