// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/profile.h"

#include "kernel/hit.h"
#include "kernel/memory.h"
#include "kernel/output.h"
#include "kernel/site.h"

#include <linux/sched.h>
#include <linux/sizes.h>

/* Room in a CPU's book for each row and column: its figures, and 8 octaves of its distribution. */
#define COLUMN_BUDGET (sizeof(struct pt_book_column) + 8 * PT_OCTAVE_BUCKETS * sizeof(u64))

static struct pt_catalog catalog;
static atomic_t calls_to_log;

static int create_book(struct pt_book *book, int node)
{
    const u32 columns = pt_config.profile_counters;
    u64 arena = SZ_256K + (u64)catalog.row_count * columns * COLUMN_BUDGET +
                (u64)catalog.path_count * (1 + 2 * columns) * sizeof(u64);
    u64 size = pt_book_plan(book, &catalog, columns, min_t(u64, arena, SZ_256M));
    void *memory = pt_reserve_on(size, node);

    if (!memory)
        return -ENOMEM;
    pt_book_place(book, memory);
    return 0;
}

int pt_profile_create(void)
{
    const struct pt_limits *limits = &pt_script.limits;
    u32 keys = pt_script.flags & PT_MEASURES_BY_KEY ? limits->profile_keys : 0;
    void *catalog_memory;
    int error = 0;
    u32 number;

    if (!pt_config.profile_counters)
        return 0;
    atomic_set(&calls_to_log, min_t(u32, pt_config.calls_to_log, INT_MAX));
    catalog_memory = pt_reserve(
        1, pt_catalog_plan(&catalog, pt_script.site_count, keys, limits->profile_paths, limits->string_size));
    if (!catalog_memory)
        return -ENOMEM;
    pt_catalog_place(&catalog, catalog_memory);
    for_each_possible_cpu(number) {
        struct pt_cpu *cpu = per_cpu(pt_cpus, number);

        cpu->book = &cpu->books[0];
        error = error ?: create_book(&cpu->books[0], cpu_to_node(number));
        /* One is written while the other is sent. */
        if (pt_script.flags & PT_PRINTS_INTERVALS)
            error = error ?: create_book(&cpu->books[1], cpu_to_node(number));
    }
    return error;
}

/* The CPU, if this hit is one that measure() should choose a row for. */
static struct pt_cpu *measuring_cpu(struct pt_context *c)
{
    struct pt_worker *worker = pt_worker_of(c);
    struct pt_cpu *cpu = container_of(worker, struct pt_cpu, worker);

    /* A call is measured once, and the first measure() decides its row. */
    if (worker->site == PT_NO_ROW || worker->row != PT_NO_ROW)
        return NULL;
    return pt_hit_is_own(cpu) ? NULL : cpu;
}

PT_FLATTEN void pt_measure(struct pt_context *c)
{
    struct pt_cpu *cpu = measuring_cpu(c);

    if (cpu)
        cpu->worker.row = cpu->worker.site;
}

static void count_no_room(struct pt_cpu *cpu, u32 site)
{
    cpu->book->rows[site].counts.missed++;
    cpu->worker.losses[PT_LOSS_MAP_FULL]++;
}

static void measure_by_key(struct pt_context *c, s64 number, const char *string)
{
    struct pt_cpu *cpu = measuring_cpu(c);

    if (!cpu)
        return;
    cpu->worker.row = pt_catalog_row(&catalog, cpu->worker.site, number, string);
    if (cpu->worker.row == PT_NO_ROW) {
        count_no_room(cpu, cpu->worker.site);
        cpu->worker.site = PT_NO_ROW;
    }
}

void pt_measure_by_number(struct pt_context *c, pt_s64 key)
{
    measure_by_key(c, key, NULL);
}

void pt_measure_by_string(struct pt_context *c, const char *key)
{
    measure_by_key(c, 0, key);
}

bool pt_profile_open(struct pt_cpu *cpu, struct pt_call *call, u32 row)
{
    u32 path = pt_catalog_path(&catalog, cpu->account.top->ledger.path, row);

    if (unlikely(!pt_call_open(&cpu->account, call, row, path))) {
        count_no_room(cpu, pt_catalog_site_of(&catalog, row));
        return false;
    }
    cpu->book->rows[row].counts.opened++;
    return true;
}

/* The log gives way to the script's own output, and wakes nobody. pmtap-run can tell how much of it is
 * missing. */
static noinline void log_call(struct pt_cpu *cpu, const struct pt_call *call, const struct pt_cost *cost)
{
    struct pt_ring *ring = &cpu->worker.ring;
    const bool in_task = cpu->account.top->kind == PT_TASK;
    struct pt_call_report report = {
        .start_ns = cost->start_ns,
        .end_ns = cost->end_ns,
        .pid = in_task ? current->tgid : 0,
        .tid = in_task ? current->pid : 0,
        .cpu = cpu->number,
        .missing = cost->missing,
        .depth = call->caller_path == PT_NO_PATH ? 0 : call->depth,
    };
    const struct pt_record record = {.kind = PT_RECORD_CALL,
                                     .id = call->row,
                                     .size = sizeof(report) + pt_config.profile_counters * sizeof(u64)};

    if (pt_ring_used(ring) > ring->size / 4 * 3 || atomic_dec_return(&calls_to_log) < 0 ||
        !pt_ring_begin(ring, &record))
        return;
    if (in_task)
        memcpy(report.task, current->comm, sizeof(report.task));
    pt_ring_write(ring, &report, sizeof(report));
    for (u32 i = 0; i < pt_config.profile_counters; i++)
        pt_ring_write(ring, &cost->columns[i].all, sizeof(u64));
    pt_output_publish(&cpu->worker);
}

void pt_profile_close(struct pt_cpu *cpu, const struct pt_call *call, const struct pt_cost *cost)
{
    if (likely(cost && pt_book_record(cpu->book, call, cost))) {
        if (atomic_read(&calls_to_log) > 0)
            log_call(cpu, call, cost);
        return;
    }
    cpu->book->rows[call->row].counts.opened--;
    cpu->book->rows[pt_catalog_site_of(&catalog, call->row)].counts.missed++;
    cpu->worker.losses[PT_LOSS_MAP_FULL] += cost != NULL;
}

void pt_measure_print(struct pt_context *c)
{
    pt_output_send(pt_worker_of(c), PT_RECORD_PRINT_PROFILE, 0, NULL, 0, NULL, 0);
}

void pt_measure_reset(struct pt_context *c)
{
    pt_output_send(pt_worker_of(c), PT_RECORD_RESET_PROFILE, 0, NULL, 0, NULL, 0);
}

static void send_catalog(struct pt_worker *worker)
{
    u32 index;

    for (u32 slot = 0; slot < catalog.keys.slot_count; slot++) {
        const struct pt_catalog_key *entry = pt_catalog_entry(&catalog.keys, slot, &index);

        if (entry)
            pt_output_send(worker, PT_RECORD_KEY, catalog.site_count + index, &entry->key, sizeof(entry->key),
                           entry->string, entry->key.is_string ? pt_string_length(entry->string) : 0);
    }
    for (u32 slot = 0; slot < catalog.paths.slot_count; slot++) {
        const struct pt_path_report *path = pt_catalog_entry(&catalog.paths, slot, &index);

        if (path)
            pt_output_send(worker, PT_RECORD_PATH, catalog.row_count + index, path, sizeof(*path), NULL, 0);
    }
}

static void send_row(struct pt_worker *worker, const struct pt_book *book, u32 id)
{
    const struct pt_book_row *row = &book->rows[id];
    const struct pt_book_column *columns = pt_book_at(book, row->columns);
    const u32 count = row->counts.calls ? book->column_count : 0;
    const struct pt_record record = {.kind = PT_RECORD_ROW,
                                     .count = count,
                                     .id = id,
                                     .size = sizeof(row->counts) + count * sizeof(struct pt_tally)};

    if (!(row->counts.opened || row->counts.missed || row->counts.calls || row->counts.unselected) ||
        !pt_output_begin(worker, &record))
        return;
    pt_ring_write(&worker->ring, &row->counts, sizeof(row->counts));
    for (u32 i = 0; i < count; i++)
        pt_ring_write(&worker->ring, &columns[i].tally, sizeof(struct pt_tally));
    for (u32 i = 0; i < count; i++) {
        for (u32 octave = 0; octave < PT_OCTAVES; octave++) {
            const u32 head[] = {i, octave};

            if (columns[i].octaves[octave])
                pt_output_send(worker, PT_RECORD_BUCKETS, id, head, sizeof(head),
                               pt_book_at(book, columns[i].octaves[octave]), PT_OCTAVE_BUCKETS * sizeof(u64));
        }
    }
}

static void send_book(struct pt_worker *worker, struct pt_book *book)
{
    pt_book_close(book);
    for (u32 row = 0; row < book->row_count; row++)
        send_row(worker, book, row);
    for (u32 path = 0; path < book->path_count; path++)
        if (book->paths[path])
            pt_output_send(worker, PT_RECORD_PATH_COST, path, pt_book_at(book, book->paths[path]),
                           (1 + 2 * book->column_count) * sizeof(u64), NULL, 0);
    pt_book_clear(book);
    cond_resched();
}

static struct pt_book *other_book(struct pt_cpu *cpu)
{
    return pt_script.flags & PT_PRINTS_INTERVALS ? &cpu->books[cpu->book == &cpu->books[0]] : cpu->book;
}

static void do_nothing(void *unused)
{
}

void pt_profile_send(void)
{
    u32 number;

    if (!pt_config.profile_counters)
        return;
    for_each_possible_cpu(number)
        WRITE_ONCE(per_cpu(pt_cpus, number)->book, other_book(per_cpu(pt_cpus, number)));
    /* Handlers run with interrupts off, so once each CPU has answered, none is writing in an old book. */
    on_each_cpu(do_nothing, NULL, true);
    /* After the books are closed, so that it has every row and path in them. */
    send_catalog(&pt_process_worker);
    for_each_possible_cpu(number)
        send_book(&pt_process_worker, other_book(per_cpu(pt_cpus, number)));
}
