// SPDX-License-Identifier: GPL-2.0-only
#include "loader/rings.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum {
    /* A handler numbers its batch and publishes it at once, so one that is this late will never come. */
    PATIENCE_SECONDS = 10,
    WORD_BITS = 64,
};

void rings_place(struct rings *rings, char *memory, size_t page_size, uint32_t ring_size, uint32_t count)
{
    const size_t stride = page_size + ring_size;
    *rings = (struct rings){.rings = xcalloc(count, sizeof(*rings->rings)),
                            .count = count,
                            .called = (void *)(memory + count * stride),
                            .heads = xcalloc(count, sizeof(*rings->heads)),
                            .has_head = xcalloc(count, sizeof(*rings->has_head))};
    for (uint32_t i = 0; i < count; i++)
        rings->rings[i] = (struct pt_ring){.positions = (void *)(memory + i * stride),
                                           .bytes = memory + i * stride + page_size,
                                           .size = ring_size};
}

struct error *rings_map(struct rings *rings, int device, const struct pt_config *config)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE),
                 size = (page + config->ring_size) * config->ring_count + page;
    char *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, device, 0);
    if (mapping == MAP_FAILED)
        return error_errno(errno, "cannot map the module's buffers");
    /* A mapping holds the device open, and so the module loaded. */
    madvise(mapping, size, MADV_DONTFORK);
    rings_place(rings, mapping, page, config->ring_size, config->ring_count);
    rings->mapping = mapping;
    rings->mapped = size;
    return NULL;
}

void rings_unmap(struct rings *rings)
{
    if (rings->mapping)
        munmap(rings->mapping, rings->mapped);
    free(rings->rings);
    free(rings->heads);
    free(rings->has_head);
    free(rings->records);
    *rings = (struct rings){0};
}

/* A handler may be waiting for room. */
static void discard_all(struct rings *rings)
{
    rings->head_count = 0;
    for (uint32_t i = 0; i < rings->count; i += WORD_BITS)
        __atomic_store_n(&rings->called[i / WORD_BITS], 0, __ATOMIC_SEQ_CST);
    for (struct pt_ring *ring = rings->rings; ring < rings->rings + rings->count; ring++) {
        __atomic_store_n(&ring->positions->is_called, false, __ATOMIC_SEQ_CST);
        __atomic_store_n(&ring->positions->read, __atomic_load_n(&ring->positions->written, __ATOMIC_SEQ_CST),
                         __ATOMIC_RELEASE);
    }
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

/* PT_IN_ANY_ORDER wraps to 0, and so comes first. */
static bool is_due_before(const struct ring_head *a, const struct ring_head *b)
{
    return a->batch.number + 1 < b->batch.number + 1;
}

static void push_head(struct rings *rings, struct ring_head head)
{
    uint32_t place = rings->head_count++;
    for (; place && is_due_before(&head, &rings->heads[(place - 1) / 2]); place = (place - 1) / 2)
        rings->heads[place] = rings->heads[(place - 1) / 2];
    rings->heads[place] = head;
    rings->has_head[head.ring] = true;
}

static struct ring_head pop_head(struct rings *rings)
{
    struct ring_head *heads = rings->heads;
    const struct ring_head top = heads[0], last = heads[--rings->head_count];
    uint32_t place = 0;
    for (uint32_t child; (child = 2 * place + 1) < rings->head_count; place = child) {
        child += child + 1 < rings->head_count && is_due_before(&heads[child + 1], &heads[child]);
        if (!is_due_before(&heads[child], &last))
            break;
        heads[place] = heads[child];
    }
    heads[place] = last;
    rings->has_head[top.ring] = false;
    return top;
}

/* Notes the ring's first batch, or lets the ring go if it has none. False if it is damaged. */
static bool look_at(struct rings *rings, uint32_t index)
{
    const struct pt_ring *ring = &rings->rings[index];
    struct ring_head head = {.ring = index};
    enum pt_ring_state state = pt_ring_peek(ring, &head.batch);
    if (state == PT_RING_EMPTY) {
        __atomic_store_n(&ring->positions->is_called, false, __ATOMIC_RELAXED);
        /* Pairs with the barrier in tell_reader: either we see the next batch, or its writer calls again. */
        __atomic_thread_fence(__ATOMIC_SEQ_CST);
        state = pt_ring_peek(ring, &head.batch);
    }
    if (state == PT_RING_READY)
        push_head(rings, head);
    return state == PT_RING_EMPTY || (state == PT_RING_READY && head.batch.size);
}

static bool hear_calls(struct rings *rings)
{
    for (uint32_t first = 0; first < rings->count; first += WORD_BITS) {
        pt_u64 *word = &rings->called[first / WORD_BITS];
        pt_u64 bits =
            __atomic_load_n(word, __ATOMIC_RELAXED) ? __atomic_exchange_n(word, 0, __ATOMIC_SEQ_CST) : 0;
        for (; bits; bits &= bits - 1) {
            const uint32_t index = first + (uint32_t)__builtin_ctzll(bits);
            if (index >= rings->count || (!rings->has_head[index] && !look_at(rings, index)))
                return false;
        }
    }
    return true;
}

struct error *rings_take(struct rings *rings, size_t *size)
{
    *size = 0;
    if (rings->is_damaged) {
        discard_all(rings);
        return NULL;
    }
    if (!hear_calls(rings))
        return give_up(rings);
    if (!rings->head_count)
        return NULL;
    const uint64_t number = rings->heads[0].batch.number;
    if (number != PT_IN_ANY_ORDER && number != rings->next_batch)
        return number < rings->next_batch ? give_up(rings) : await_gap(rings);

    const struct ring_head head = pop_head(rings);
    if (head.batch.size > rings->capacity) {
        rings->capacity = head.batch.size * 2;
        rings->records = xreallocarray(rings->records, rings->capacity, 1);
    }
    pt_ring_take(&rings->rings[head.ring], &head.batch, rings->records);
    rings->next_batch += number != PT_IN_ANY_ORDER;
    rings->gap_deadline = 0;
    *size = head.batch.size;
    return look_at(rings, head.ring) ? NULL : give_up(rings);
}

bool rings_have_batches(const struct rings *rings)
{
    return rings->head_count != 0;
}

void rings_complete(struct rings *rings)
{
    rings->is_complete = true;
    for (uint32_t i = 0; i < rings->count; i++)
        __atomic_fetch_or(&rings->called[i / WORD_BITS], 1ULL << i % WORD_BITS, __ATOMIC_RELAXED);
}
