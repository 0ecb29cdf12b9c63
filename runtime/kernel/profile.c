// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/profile.h"

#include "kernel/hit.h"
#include "kernel/memory.h"
#include "kernel/output.h"
#include "kernel/site.h"

#include <linux/sched.h>
#include <linux/sizes.h>

/* Room in a CPU's profile for each row and column: its figures, and 8 octaves of its distribution. */
#define COLUMN_BUDGET (sizeof(struct pt_cpu_profile_column) + 8 * PT_OCTAVE_BUCKETS * sizeof(u64))

static struct pt_row_index row_index;
static atomic_t calls_to_log;

static int create_profile(struct pt_cpu_profile *profile, int node)
{
    const u32 columns = pt_config.profile_counters;
    u64 arena = SZ_256K + (u64)row_index.row_count * columns * COLUMN_BUDGET +
                (u64)row_index.path_count * (1 + 2 * columns) * sizeof(u64);
    u64 size = pt_cpu_profile_plan(profile, &row_index, columns, min_t(u64, arena, SZ_256M));
    void *memory = pt_reserve_on(size, node);

    if (!memory)
        return -ENOMEM;
    pt_cpu_profile_place(profile, memory);
    return 0;
}

int pt_profile_create(void)
{
    const struct pt_limits *limits = &pt_script.limits;
    u32 keys = pt_script.flags & PT_MEASURES_BY_KEY ? limits->profile_keys : 0;
    void *index_memory;
    int error = 0;
    u32 number;

    if (!pt_config.profile_counters)
        return 0;
    atomic_set(&calls_to_log, min_t(u32, pt_config.calls_to_log, INT_MAX));
    index_memory = pt_reserve(1, pt_row_index_plan(&row_index, pt_script.site_count, keys,
                                                   limits->profile_paths, limits->string_size));
    if (!index_memory)
        return -ENOMEM;
    pt_row_index_place(&row_index, index_memory);
    for_each_possible_cpu(number) {
        struct pt_cpu *cpu = per_cpu(pt_cpus, number);

        cpu->profile = &cpu->profiles[0];
        error = error ?: create_profile(&cpu->profiles[0], cpu_to_node(number));
        /* One is written while the other is sent. */
        if (pt_script.flags & PT_PRINTS_INTERVALS)
            error = error ?: create_profile(&cpu->profiles[1], cpu_to_node(number));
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
    cpu->profile->rows[site].counts.missed++;
    cpu->worker.losses[PT_LOSS_MAP_FULL]++;
}

static void measure_by_key(struct pt_context *c, s64 number, const char *string)
{
    struct pt_cpu *cpu = measuring_cpu(c);

    if (!cpu)
        return;
    cpu->worker.row = pt_row_index_row(&row_index, cpu->worker.site, number, string);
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
    u32 path = pt_row_index_path(&row_index, cpu->account.top->accumulator.path, row);

    if (unlikely(!pt_call_open(&cpu->account, call, row, path))) {
        count_no_room(cpu, pt_row_index_site_of(&row_index, row));
        return false;
    }
    cpu->profile->rows[row].counts.opened++;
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
    if (likely(cost && pt_cpu_profile_record(cpu->profile, call, cost))) {
        if (atomic_read(&calls_to_log) > 0)
            log_call(cpu, call, cost);
        return;
    }
    cpu->profile->rows[call->row].counts.opened--;
    cpu->profile->rows[pt_row_index_site_of(&row_index, call->row)].counts.missed++;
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

static void send_row_index(struct pt_worker *worker)
{
    u32 index;

    for (u32 slot = 0; slot < row_index.keys.slot_count; slot++) {
        const struct pt_row_index_key *entry = pt_row_index_entry(&row_index.keys, slot, &index);

        if (entry)
            pt_output_send(worker, PT_RECORD_KEY, row_index.site_count + index, &entry->key,
                           sizeof(entry->key), entry->string,
                           entry->key.is_string ? pt_string_length(entry->string) : 0);
    }
    for (u32 slot = 0; slot < row_index.paths.slot_count; slot++) {
        const struct pt_path_report *path = pt_row_index_entry(&row_index.paths, slot, &index);

        if (path)
            pt_output_send(worker, PT_RECORD_PATH, row_index.row_count + index, path, sizeof(*path), NULL, 0);
    }
}

static void send_row(struct pt_worker *worker, const struct pt_cpu_profile *profile, u32 id)
{
    const struct pt_cpu_profile_row *row = &profile->rows[id];
    const struct pt_cpu_profile_column *columns = pt_cpu_profile_at(profile, row->columns);
    const u32 count = row->counts.calls ? profile->column_count : 0;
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
                               pt_cpu_profile_at(profile, columns[i].octaves[octave]),
                               PT_OCTAVE_BUCKETS * sizeof(u64));
        }
    }
}

static void send_profile(struct pt_worker *worker, struct pt_cpu_profile *profile)
{
    pt_cpu_profile_close(profile);
    for (u32 row = 0; row < profile->row_count; row++)
        send_row(worker, profile, row);
    for (u32 path = 0; path < profile->path_count; path++)
        if (profile->paths[path])
            pt_output_send(worker, PT_RECORD_PATH_COST, path,
                           pt_cpu_profile_at(profile, profile->paths[path]),
                           (1 + 2 * profile->column_count) * sizeof(u64), NULL, 0);
    pt_cpu_profile_clear(profile);
    cond_resched();
}

static struct pt_cpu_profile *other_profile(struct pt_cpu *cpu)
{
    return pt_script.flags & PT_PRINTS_INTERVALS ? &cpu->profiles[cpu->profile == &cpu->profiles[0]]
                                                 : cpu->profile;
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
        WRITE_ONCE(per_cpu(pt_cpus, number)->profile, other_profile(per_cpu(pt_cpus, number)));
    /* Handlers run with interrupts off, so once each CPU has answered, none is writing in an old profile. */
    on_each_cpu(do_nothing, NULL, true);
    /* After the profiles are closed, so that it has every row and path in them. */
    send_row_index(&pt_process_worker);
    for_each_possible_cpu(number)
        send_profile(&pt_process_worker, other_profile(per_cpu(pt_cpus, number)));
}
