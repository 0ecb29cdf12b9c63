// SPDX-License-Identifier: GPL-2.0-only
/* The module's rings, read as one stream in the order in which handlers wrote. */
#pragma once

#include "base/error.h"
#include "portable/ring.h"

#include <stdint.h>

/* A ring that has something in it. */
struct ring_head {
    struct pt_batch batch; /* its first */
    uint32_t ring;
};

struct rings {
    void *mapping;
    size_t mapped;
    struct pt_ring *rings;
    uint32_t count;
    pt_u64 *called;          /* see struct pt_ring_positions */
    struct ring_head *heads; /* a heap, with the batch that is due first at the top */
    uint32_t head_count;
    bool *has_head; /* for each ring */
    uint64_t next_batch;
    char *records; /* a copy of the last batch */
    size_t capacity;
    int64_t gap_deadline; /* in seconds, while the next batch is missing and later ones are there */
    bool is_complete, is_damaged;
};

MUST_CHECK struct error *rings_map(struct rings *rings, int device, const struct pt_config *config);
/* For memory that is laid out as the module's is. rings_unmap() leaves it alone. */
void rings_place(struct rings *rings, char *memory, size_t page_size, uint32_t ring_size, uint32_t count);
void rings_unmap(struct rings *rings);
/* Copies the next batch to `records`. Its size is 0 if it has not come yet. After a failure, this only makes
 * room. */
MUST_CHECK struct error *rings_take(struct rings *rings, size_t *size);
/* Whether there are batches that the device's poll will not tell of again. */
bool rings_have_batches(const struct rings *rings);
/* Call it when no probe will write any more. rings_take() then finds all that is left. */
void rings_complete(struct rings *rings);
