// SPDX-License-Identifier: GPL-2.0-only
#include "portable/ring.h"

#include "portable/freestanding.h"

struct __attribute__((packed, may_alias)) unaligned_record {
    struct pt_record record;
};

struct __attribute__((packed, may_alias)) unaligned_batch {
    struct pt_batch batch;
};

/* How much of `size` bytes at `position` lies before the ring's end. */
static pt_u64 before_wrap(const struct pt_ring *ring, pt_u64 position, pt_u64 size)
{
    pt_u64 left = ring->size - (position & (ring->size - 1));
    return size < left ? size : left;
}

static void copy_in(struct pt_ring *ring, pt_u64 position, const void *data, pt_u64 size)
{
    pt_u64 first = before_wrap(ring, position, size);
    memcpy(ring->bytes + (position & (ring->size - 1)), data, first);
    if (first < size)
        memcpy(ring->bytes, (const char *)data + first, size - first);
}

static void copy_out(const struct pt_ring *ring, pt_u64 position, void *data, pt_u64 size)
{
    pt_u64 first = before_wrap(ring, position, size);
    memcpy(data, ring->bytes + (position & (ring->size - 1)), first);
    memcpy((char *)data + first, ring->bytes, size - first);
}

pt_u64 pt_ring_used(const struct pt_ring *ring)
{
    /* Pairs with the release in pt_ring_take. */
    pt_u64 used = ring->next - __atomic_load_n(&ring->positions->read, __ATOMIC_ACQUIRE);
    return used < ring->size ? used : ring->size;
}

static pt_u64 batch_header_size(const struct pt_ring *ring)
{
    return pt_ring_has_batch(ring) ? 0 : sizeof(struct pt_batch);
}

bool pt_ring_begin(struct pt_ring *ring, const struct pt_record *record)
{
    pt_u64 header = batch_header_size(ring);
    if (header + sizeof(*record) + record->size > ring->size - pt_ring_used(ring))
        return false;
    ring->next += header;
    pt_ring_write(ring, record, sizeof(*record));
    return true;
}

char *pt_ring_room(const struct pt_ring *ring, pt_u64 size)
{
    pt_u64 headers = batch_header_size(ring) + sizeof(struct pt_record),
           start = ring->next & (ring->size - 1);
    pt_u64 used = pt_ring_used(ring);
    return (start > used ? start : used) + headers + size <= ring->size ? ring->bytes + start + headers
                                                                        : NULL;
}

void pt_ring_commit(struct pt_ring *ring, char *payload, struct pt_record record)
{
    ((struct unaligned_record *)payload)[-1].record = record;
    ring->next += batch_header_size(ring) + sizeof(record) + record.size;
}

void pt_ring_write(struct pt_ring *ring, const void *data, pt_u64 size)
{
    copy_in(ring, ring->next, data, size);
    ring->next += size;
}

static PT_NOINLINE void copy_batch_in(struct pt_ring *ring, struct pt_batch batch)
{
    copy_in(ring, ring->published, &batch, sizeof(batch));
}

void pt_ring_publish(struct pt_ring *ring, pt_u64 batch_number)
{
    const struct pt_batch batch = {batch_number, ring->next - ring->published - sizeof(batch)};
    const pt_u64 start = ring->published & (ring->size - 1);
    if (pt_unlikely(start + sizeof(batch) > ring->size))
        copy_batch_in(ring, batch);
    else
        ((struct unaligned_batch *)(ring->bytes + start))->batch = batch;
    ring->published = ring->next;
    /* Pairs with the acquire in pt_ring_peek. */
    __atomic_store_n(&ring->positions->written, ring->published, __ATOMIC_RELEASE);
}

enum pt_ring_state pt_ring_peek(const struct pt_ring *ring, struct pt_batch *batch)
{
    pt_u64 waiting = __atomic_load_n(&ring->positions->written, __ATOMIC_ACQUIRE) - ring->positions->read;
    if (waiting == 0)
        return PT_RING_EMPTY;
    if (waiting < sizeof(*batch) || waiting > ring->size)
        return PT_RING_DAMAGED;
    copy_out(ring, ring->positions->read, batch, sizeof(*batch));
    return batch->size <= waiting - sizeof(*batch) ? PT_RING_READY : PT_RING_DAMAGED;
}

void pt_ring_take(struct pt_ring *ring, const struct pt_batch *batch, void *records)
{
    pt_u64 start = ring->positions->read + sizeof(*batch);
    copy_out(ring, start, records, batch->size);
    __atomic_store_n(&ring->positions->read, start + batch->size, __ATOMIC_RELEASE);
}
