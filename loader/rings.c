// SPDX-License-Identifier: GPL-2.0-only
#include "loader/rings.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum {
    /* A handler numbers its batch and publishes it at once, so one that is this late will never come. */
    PATIENCE_SECONDS = 10
};

struct error *rings_map(struct rings *rings, int device, const struct pt_config *config)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), stride = page + config->ring_size;
    char *mapping = mmap(NULL, stride * config->ring_count, PROT_READ | PROT_WRITE, MAP_SHARED, device, 0);
    if (mapping == MAP_FAILED)
        return error_errno(errno, "cannot map the module's buffers");
    /* A mapping holds the device open, and so the module loaded. */
    madvise(mapping, stride * config->ring_count, MADV_DONTFORK);
    *rings = (struct rings){
        .mapping = mapping, .mapped = stride * config->ring_count, .count = config->ring_count};
    rings->rings = xcalloc(rings->count, sizeof(*rings->rings));
    for (uint32_t i = 0; i < rings->count; i++)
        rings->rings[i] = (struct pt_ring){.positions = (void *)(mapping + i * stride),
                                           .bytes = mapping + i * stride + page,
                                           .size = config->ring_size};
    return NULL;
}

void rings_unmap(struct rings *rings)
{
    if (rings->mapping)
        munmap(rings->mapping, rings->mapped);
    free(rings->rings);
    free(rings->records);
    *rings = (struct rings){0};
}

/* A handler may be waiting for room. */
static void discard_all(struct rings *rings)
{
    for (struct pt_ring *ring = rings->rings; ring < rings->rings + rings->count; ring++)
        __atomic_store_n(&ring->positions->read, __atomic_load_n(&ring->positions->written, __ATOMIC_ACQUIRE),
                         __ATOMIC_RELEASE);
}

static struct error *give_up(struct rings *rings)
{
    rings->is_damaged = true;
    discard_all(rings);
    return error_new("the module's output buffer is damaged");
}

/* For when there are batches, and none is the next. */
static struct error *await_gap(struct rings *rings)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    rings->gap_deadline = rings->gap_deadline ?: now.tv_sec + PATIENCE_SECONDS;
    return rings->is_complete || now.tv_sec > rings->gap_deadline ? give_up(rings) : NULL;
}

struct error *rings_take(struct rings *rings, size_t *size)
{
    bool has_later = false;
    *size = 0;
    if (rings->is_damaged) {
        discard_all(rings);
        return NULL;
    }
    /* A CPU that has just written is the likeliest to be next. */
    for (uint32_t tried = 0; tried < rings->count; tried++) {
        uint32_t index = (rings->last_used + tried) % rings->count;
        struct pt_batch batch;
        enum pt_ring_state state = pt_ring_peek(&rings->rings[index], &batch);
        if (state == PT_RING_DAMAGED ||
            (state == PT_RING_READY && (batch.number < rings->next_batch || !batch.size)))
            return give_up(rings);
        has_later |= state == PT_RING_READY;
        if (state == PT_RING_EMPTY || batch.number != rings->next_batch)
            continue;
        if (batch.size > rings->capacity) {
            rings->capacity = batch.size * 2;
            rings->records = xreallocarray(rings->records, rings->capacity, 1);
        }
        pt_ring_take(&rings->rings[index], &batch, rings->records);
        rings->last_used = index;
        rings->next_batch++;
        rings->gap_deadline = 0;
        *size = batch.size;
        return NULL;
    }
    return has_later ? await_gap(rings) : NULL;
}
