// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/output.h"

#include "kernel/globals.h"
#include "kernel/memory.h"
#include "portable/words.h"

#include <linux/mm.h>
#include <linux/sched/signal.h>
#include <linux/sched/task.h>
#include <linux/vmalloc.h>

static char *rings;
static unsigned long *called_rings; /* the last page of those */
static struct task_struct *ring_reader;
static atomic64_t next_batch ____cacheline_aligned;
/* Set while the reader sleeps for want of records, so that a busy run does not wake it for each. */
static bool reader_idle ____cacheline_aligned;

/* Not pt_news: a poll that wakes its own queue never sleeps, and starves the writer that it woke. */
static DECLARE_WAIT_QUEUE_HEAD(room_made);

static struct pt_cpu *claimed_cpu;
static unsigned long claimed_flags;

static void place_ring(struct pt_ring *ring, u32 index)
{
    char *start = rings + (size_t)index * (PAGE_SIZE + pt_config.ring_size);

    *ring =
        (struct pt_ring){.positions = (void *)start, .bytes = start + PAGE_SIZE, .size = pt_config.ring_size};
}

static u32 largest_print(u32 values)
{
    return values * (sizeof(s32) + pt_script.limits.string_size);
}

int pt_output_create(void)
{
    size_t size = (size_t)(num_possible_cpus() + 1) * (PAGE_SIZE + pt_config.ring_size) + PAGE_SIZE;
    u32 index = 0;

    ring_reader = get_task_struct(current);
    rings = pt_memory_charge(size) ? NULL : vmalloc_user(size);
    if (!rings)
        return -ENOMEM;
    called_rings = (unsigned long *)(rings + size - PAGE_SIZE);
    EACH_WORKER(worker)
    {
        place_ring(&worker->ring, index++);
        worker->print_room = pt_reserve_on(largest_print(pt_script.most_printed), worker->node);
        if (!worker->print_room)
            return -ENOMEM;
    }
    pt_config.ring_count = index;
    return 0;
}

void pt_output_destroy(void)
{
    put_task_struct(ring_reader);
    vfree(rings);
    rings = NULL;
}

int pt_output_map(struct vm_area_struct *area)
{
    return remap_vmalloc_range(area, rings, area->vm_pgoff);
}

static bool has_unread(const struct pt_ring *ring)
{
    return READ_ONCE(ring->published) != READ_ONCE(ring->positions->read);
}

bool pt_output_poll(void)
{
    /* The reader polls once it has made room. */
    if (!has_unread(&pt_process_worker.ring) && READ_ONCE(pt_process_worker.waiting))
        wake_up_all(&room_made);
    /* Pairs with the barriers in tell_reader: either we see the call, or its writer sees us idle. */
    smp_store_mb(reader_idle, true);
    return !bitmap_empty(called_rings, pt_config.ring_count);
}

static noinline void call_reader(struct pt_ring *ring)
{
    WRITE_ONCE(ring->positions->is_called, true);
    /* These pair with the exchange in the reader's hear_calls, and the barrier in pt_output_poll. */
    smp_mb__before_atomic();
    set_bit(((char *)ring->positions - rings) / (PAGE_SIZE + ring->size), called_rings);
    smp_mb__after_atomic();
}

static bool is_filling(const struct pt_ring *ring)
{
    return pt_ring_used(ring) > ring->size / 4;
}

static __always_inline void tell_reader(struct pt_ring *ring, bool urgent)
{
    smp_mb();
    if (unlikely(!READ_ONCE(ring->positions->is_called)))
        call_reader(ring);
    if (READ_ONCE(reader_idle) && (urgent || is_filling(ring))) {
        WRITE_ONCE(reader_idle, false);
        pt_session_announce();
    }
}

void pt_output_publish(struct pt_worker *worker)
{
    unsigned long flags;
    bool urgent = worker->context.has_output;

    worker->context.has_output = false;
    if (!pt_ring_has_batch(&worker->ring))
        return;
    /* The reader stalls at a number that is taken and not yet published, so nothing may come between. */
    raw_local_irq_save(flags);
    pt_ring_publish(&worker->ring, atomic64_fetch_inc(&next_batch));
    raw_local_irq_restore(flags);
    tell_reader(&worker->ring, urgent);
}

void pt_output_publish_in_any_order(struct pt_worker *worker)
{
    worker->context.has_output = false;
    if (!pt_ring_has_batch(&worker->ring))
        return;
    pt_ring_publish(&worker->ring, PT_IN_ANY_ORDER);
    if (is_filling(&worker->ring))
        tell_reader(&worker->ring, true);
}

void pt_process_worker_claim(void)
{
    unsigned long flags;

    claimed_cpu = pt_cpu_claim(&flags);
    claimed_flags = flags;
}

void pt_process_worker_release(void)
{
    struct pt_cpu *cpu = claimed_cpu;

    claimed_cpu = NULL;
    pt_cpu_release(cpu, claimed_flags);
}

/* A procfs handler waits in another's task, and the end of the run waits for that handler. */
static bool is_worth_waiting(void)
{
    return !fatal_signal_pending(current) && !fatal_signal_pending(ring_reader) &&
           !(READ_ONCE(ring_reader->flags) & PF_EXITING);
}

static void wait_for_reader(struct pt_worker *worker)
{
    bool claimed = claimed_cpu;

    worker->context.has_output = true;
    pt_output_publish(worker);
    if (claimed) {
        pt_globals_mark_asleep(&worker->context, true);
        pt_process_worker_release();
    }
    WRITE_ONCE(worker->waiting, true);
    /* Idle, not killable: a pager may hold the reader up for hours, and that is no hung task. */
    while (has_unread(&worker->ring) && is_worth_waiting()) {
        /* The reader can spoil the position, and then skips to it. */
        WRITE_ONCE(worker->ring.positions->written, worker->ring.published);
        call_reader(&worker->ring);
        pt_session_announce();
        wait_event_idle_timeout(room_made, !has_unread(&worker->ring), HZ / 10);
    }
    WRITE_ONCE(worker->waiting, false);
    if (claimed) {
        pt_process_worker_claim();
        pt_globals_mark_asleep(&worker->context, false);
    }
}

bool pt_output_begin(struct pt_worker *worker, const struct pt_record *record)
{
    bool begun = pt_ring_begin(&worker->ring, record);

    if (!begun && worker->may_wait) {
        wait_for_reader(worker);
        begun = pt_ring_begin(&worker->ring, record);
    }
    worker->losses[PT_LOSS_RING_FULL] += !begun;
    worker->context.has_output = true;
    return begun;
}

void pt_output_send(struct pt_worker *worker, enum pt_record_kind kind, u32 id, const void *head,
                    size_t head_size, const void *tail, size_t tail_size)
{
    if (!pt_output_begin(worker, &(struct pt_record){.kind = kind, .id = id, .size = head_size + tail_size}))
        return;
    if (head_size)
        pt_ring_write(&worker->ring, head, head_size);
    if (tail_size)
        pt_ring_write(&worker->ring, tail, tail_size);
}

/* Returns the size of the payload. */
static u32 encode_values(char *payload, const struct pt_argument *arguments, u32 count)
{
    char *next = payload;

    for (const struct pt_argument *argument = arguments; count--; argument++) {
        char *value = next + sizeof(s32);
        s32 length = -1;

        if (!argument->bytes)
            __builtin_memcpy(value, &argument->number, sizeof(s64));
        else if (argument->number < 0)
            length = pt_words_copy(value, argument->bytes);
        else
            memcpy(value, argument->bytes, length = argument->number);
        __builtin_memcpy(next, &length, sizeof(length));
        next = value + (length < 0 ? sizeof(s64) : (size_t)length);
    }
    return next - payload;
}

static noinline void print_by_copy(struct pt_worker *worker, u32 format, const struct pt_argument *arguments,
                                   u32 count)
{
    const struct pt_record record = {PT_RECORD_PRINT, count, format,
                                     encode_values(worker->print_room, arguments, count)};

    if (pt_output_begin(worker, &record))
        pt_ring_write(&worker->ring, worker->print_room, record.size);
}

/* Nearly always even the largest record would fit before the ring's end, and it is made in place. */
PT_FLATTEN void pt_print(struct pt_context *c, pt_u32 format, const struct pt_argument *arguments,
                         pt_u32 count)
{
    struct pt_worker *worker = pt_worker_of(c);
    char *payload = pt_ring_room(&worker->ring, largest_print(count));

    if (unlikely(!payload)) {
        print_by_copy(worker, format, arguments, count);
        return;
    }
    const u32 size = encode_values(payload, arguments, count);

    pt_ring_commit(&worker->ring, payload, (struct pt_record){PT_RECORD_PRINT, count, format, size});
    worker->context.has_output = true;
}

void pt_print_histogram(struct pt_context *c, const struct pt_stat *stat, const struct pt_stat_shape *shape)
{
    pt_output_send(pt_worker_of(c), PT_RECORD_HISTOGRAM, 0, shape, sizeof(*shape),
                   stat ? stat->buckets : NULL, stat ? shape->buckets * sizeof(u64) : 0);
}

void pt_warn(struct pt_context *c, const char *text)
{
    pt_output_send(pt_worker_of(c), PT_RECORD_WARNING, 0, text, pt_string_length(text), NULL, 0);
}
