// SPDX-License-Identifier: GPL-2.0-only
/* A ring of bytes with one writer, in the kernel, and one reader, in pmtap-run. */
#pragma once

#include "abi/wire.h"

struct pt_ring {
    struct pt_ring_positions *positions;
    char *bytes;
    pt_u64 size;
    /* The writer's own copies: the reader could scribble on the shared page. */
    pt_u64 published, next;
};

/* Writing. Context: any, one writer at a time. */

pt_u64 pt_ring_used(const struct pt_ring *ring);
/* Starts a record, and the batch if this is its first. False when it would not fit. */
bool pt_ring_begin(struct pt_ring *ring, const struct pt_record *record);
/* Adds to the record's payload, which must come to exactly the size that it declared. */
void pt_ring_write(struct pt_ring *ring, const void *data, pt_u64 size);
/* Instead of those two: where to write a payload of at most `size` bytes in one piece, or null; then its
 * record. */
char *pt_ring_room(const struct pt_ring *ring, pt_u64 size);
void pt_ring_commit(struct pt_ring *ring, char *payload, struct pt_record record);
void pt_ring_publish(struct pt_ring *ring, pt_u64 batch_number);

static inline bool pt_ring_has_batch(const struct pt_ring *ring)
{
    return ring->next != ring->published;
}

/* Reading. */

enum pt_ring_state {
    PT_RING_EMPTY,
    PT_RING_READY,
    PT_RING_DAMAGED,
};

enum pt_ring_state pt_ring_peek(const struct pt_ring *ring, struct pt_batch *batch);
/* Copies out the records of the batch that was peeked at, and frees its room. */
void pt_ring_take(struct pt_ring *ring, const struct pt_batch *batch, void *records);
