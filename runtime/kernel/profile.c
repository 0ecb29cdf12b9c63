// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/profile.h"

#include "kernel/hit.h"
#include "kernel/memory.h"
#include "kernel/output.h"
#include "kernel/site.h"

#include <linux/sched.h>
#include <linux/sizes.h>

static struct pt_row_index row_index;
static atomic_t calls_to_log;

static struct pt_block_stack blocks;
static u32 ample_blocks;
static int wants_blocks;
/* For each row, what a CPU that had no memory for it could not count itself. */
static struct pt_row_report *shared_counts;

static bool sends_while_running(void)
{
    return (pt_script.flags & PT_PRINTS_INTERVALS) || pt_config.interval_ns;
}

static void *take_block(void)
{
    if (pt_block_stack_count(&blocks) < ample_blocks - ample_blocks / 4 && !xchg(&wants_blocks, true))
        pt_session_announce();
    return pt_block_stack_take(&blocks);
}

static int add_blocks(void)
{
    while (pt_block_stack_count(&blocks) < ample_blocks) {
        const u32 count = min_t(u32, ample_blocks - pt_block_stack_count(&blocks), SZ_1M / PT_BLOCK_SIZE);
        char *memory = pt_reserve(count, PT_BLOCK_SIZE);

        if (!memory)
            return -ENOMEM;
        for (u32 i = 0; i < count; i++)
            pt_block_stack_add(&blocks, memory + i * PT_BLOCK_SIZE);
    }
    return 0;
}

bool pt_profile_wants_memory(void)
{
    return READ_ONCE(wants_blocks);
}

void pt_profile_add_memory(void)
{
    /* Once the budget is spent there is no use in asking. */
    if (xchg(&wants_blocks, false) && add_blocks())
        WRITE_ONCE(ample_blocks, 0);
}

static int create_profile(struct pt_cpu_profile *profile, int node)
{
    void *memory =
        pt_reserve_on(pt_cpu_profile_plan(profile, &row_index, pt_config.profile_counters, take_block), node);

    if (!memory)
        return -ENOMEM;
    pt_cpu_profile_place(profile, memory);
    return 0;
}

static int create_blocks(void)
{
    const u32 profiles = num_online_cpus() * (sends_while_running() ? 2 : 1);
    const u64 spare = pt_cpu_profile_spare_blocks(raw_cpu_read(pt_cpus)->profile, profiles);

    /* A configuration that failed has freed its own. */
    blocks = (struct pt_block_stack){};
    ample_blocks = clamp_t(u64, pt_memory_left() / 4 / PT_BLOCK_SIZE, 1, spare);
    return add_blocks();
}

int pt_profile_create(void)
{
    const struct pt_limits *limits = &pt_script.limits;
    const u32 keys = (pt_script.flags & PT_MEASURES_BY_KEY) || pt_config.split ? limits->profile_keys : 0;
    const u32 key_size = max_t(u32, limits->string_size,
                               pt_config.split == PT_BY_CGROUP   ? PT_CGROUP_PATH_SIZE
                               : pt_config.split == PT_BY_CALLER ? KSYM_NAME_LEN
                                                                 : 0);
    void *index_memory;
    int error = 0;
    u32 number;

    for_each_possible_cpu(number)
        per_cpu(pt_cpus, number)->profile = &per_cpu(pt_cpus, number)->profiles[0];
    if (!pt_config.profile_counters)
        return 0;
    atomic_set(&calls_to_log, min_t(u32, pt_config.calls_to_log, INT_MAX));
    index_memory = pt_reserve(
        1, pt_row_index_plan(&row_index, pt_script.site_count, keys, limits->profile_paths, key_size));
    shared_counts = pt_reserve(row_index.row_count, sizeof(*shared_counts));
    if (!index_memory || !shared_counts)
        return -ENOMEM;
    pt_row_index_place(&row_index, index_memory);
    for_each_possible_cpu(number) {
        struct pt_cpu *cpu = per_cpu(pt_cpus, number);

        error = error ?: create_profile(&cpu->profiles[0], cpu_to_node(number));
        /* One is written while the other is sent. */
        if (sends_while_running())
            error = error ?: create_profile(&cpu->profiles[1], cpu_to_node(number));
    }
    return error ?: create_blocks();
}

static noinline void count_in_shared(u32 row, size_t field, s64 change)
{
    atomic64_add(change, (atomic64_t *)((char *)&shared_counts[row] + field));
}

void pt_profile_add(struct pt_cpu *cpu, u32 id, size_t field, s64 change)
{
    struct pt_cpu_profile_row *row = pt_cpu_profile_row(cpu->profile, id);

    if (likely(row))
        *(u64 *)((char *)&row->counts + field) += change;
    else
        count_in_shared(id, field, change);
}

noinline void pt_profile_count_lone(struct pt_cpu *cpu)
{
    if (cpu->account.lone_row != PT_NO_ROW)
        PT_PROFILE_COUNT(cpu, cpu->account.lone_row, opened, 1);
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

static noinline void count_no_room(struct pt_cpu *cpu, u32 site)
{
    PT_PROFILE_COUNT(cpu, site, missed, 1);
    cpu->worker.losses[PT_LOSS_MAP_FULL]++;
}

u32 pt_profile_keyed_row(u32 site, s64 number, const char *string)
{
    return pt_row_index_row(&row_index, site, number, string);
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

static noinline bool open_without_path(struct pt_cpu *cpu, struct pt_call *call, u32 row)
{
    const u32 kept = pt_kept_path(&cpu->account.top->accumulator);

    if (pt_call_open_lost(&cpu->account, call, row, pt_row_index_path_has(&row_index, kept, row)))
        return true;
    count_no_room(cpu, pt_row_index_site_of(&row_index, row));
    return false;
}

bool pt_profile_open(struct pt_cpu *cpu, struct pt_call *call, u32 row)
{
    bool is_recursive;
    const u32 path = pt_row_index_path(&row_index, cpu->account.top->accumulator.path, row, &is_recursive);

    if (likely(path != PT_LOST_PATH))
        pt_call_open(&cpu->account, call, row, path, is_recursive);
    else if (!open_without_path(cpu, call, row))
        return false;
    PT_PROFILE_COUNT(cpu, row, opened, 1);
    return true;
}

bool pt_profile_write_call(struct pt_cpu *cpu, const struct pt_call *call, const struct pt_cost *cost,
                           enum pt_record_kind kind, u32 more)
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
        .depth = call->caller_path == PT_NO_PATH ? 0 : call->head.depth,
    };
    const struct pt_record record = {.kind = kind,
                                     .id = call->head.row,
                                     .size =
                                         sizeof(report) + pt_config.profile_counters * sizeof(u64) + more};

    if (!pt_ring_begin(ring, &record))
        return false;
    if (in_task)
        memcpy(report.task, current->comm, sizeof(report.task));
    pt_ring_write(ring, &report, sizeof(report));
    for (u32 i = 0; i < pt_config.profile_counters; i++)
        pt_ring_write(ring, &cost->columns[i].all, sizeof(u64));
    return true;
}

/* The log gives way to the script's own output, and wakes nobody. pmtap-run can tell how much of it is
 * missing. */
static noinline void log_call(struct pt_cpu *cpu, const struct pt_call *call, const struct pt_cost *cost)
{
    const struct pt_ring *ring = &cpu->worker.ring;

    if (pt_ring_used(ring) <= ring->size / 4 * 3 && atomic_dec_return(&calls_to_log) >= 0 &&
        pt_profile_write_call(cpu, call, cost, PT_RECORD_CALL, 0))
        pt_output_publish(&cpu->worker);
}

static noinline void count_unrecorded(struct pt_cpu *cpu, u32 row, bool lacks_memory)
{
    PT_PROFILE_COUNT(cpu, row, opened, -1);
    PT_PROFILE_COUNT(cpu, pt_row_index_site_of(&row_index, row), missed, 1);
    cpu->worker.losses[PT_LOSS_MAP_FULL] += lacks_memory;
}

void pt_profile_close(struct pt_cpu *cpu, const struct pt_call *call, const struct pt_cost *cost)
{
    if (likely(cost && pt_cpu_profile_record(cpu->profile, call, cost))) {
        if (atomic_read(&calls_to_log) > 0)
            log_call(cpu, call, cost);
        return;
    }
    count_unrecorded(cpu, call->head.row, cost);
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

static bool has_counts(const struct pt_row_report *counts)
{
    return counts->opened || counts->missed || counts->calls || counts->unselected;
}

static void send_row(struct pt_worker *worker, const struct pt_cpu_profile *profile, u32 id)
{
    const struct pt_cpu_profile_row *row = profile->rows[id];
    const u32 count = row->counts.calls ? profile->column_count : 0;
    const struct pt_record record = {.kind = PT_RECORD_ROW,
                                     .count = count,
                                     .id = id,
                                     .size = sizeof(row->counts) + count * sizeof(struct pt_tally)};

    if (!has_counts(&row->counts) || !pt_output_begin(worker, &record))
        return;
    pt_ring_write(&worker->ring, &row->counts, sizeof(row->counts));
    for (u32 i = 0; i < count; i++)
        pt_ring_write(&worker->ring, &row->columns[i].tally, sizeof(struct pt_tally));
    for (u32 i = 0; i < count; i++) {
        for (u32 octave = 0; octave < PT_OCTAVES; octave++) {
            const u32 head[] = {i, octave};
            const u64 *buckets = pt_cpu_profile_octave(&row->columns[i], octave);

            if (buckets)
                pt_output_send(worker, PT_RECORD_BUCKETS, id, head, sizeof(head), buckets,
                               PT_OCTAVE_BUCKETS * sizeof(u64));
        }
    }
}

static void send_profile(struct pt_worker *worker, u32 cpu, struct pt_cpu_profile *profile)
{
    /* Nothing has been cut for it. */
    if (!profile->unused)
        return;
    pt_cpu_profile_close(profile);
    pt_output_send(worker, PT_RECORD_CPU, cpu, NULL, 0, NULL, 0);
    for (u32 row = 0; row < profile->row_count; row++)
        if (profile->rows[row])
            send_row(worker, profile, row);
    for (u32 path = 0; path < profile->path_count; path++) {
        const u64 *figures = pt_cpu_profile_path(profile, path);

        if (figures)
            pt_output_send(worker, PT_RECORD_PATH_COST, path, figures,
                           (1 + 2 * profile->column_count) * sizeof(u64), NULL, 0);
    }
    pt_cpu_profile_clear(profile);
    cond_resched();
}

static void send_shared_counts(struct pt_worker *worker)
{
    pt_output_send(worker, PT_RECORD_CPU, PT_NOWHERE, NULL, 0, NULL, 0);
    for (u32 row = 0; row < row_index.row_count; row++) {
        struct pt_row_report *shared = &shared_counts[row], taken = {};

        if (!has_counts(shared))
            continue;
        taken.opened = xchg(&shared->opened, 0);
        taken.missed = xchg(&shared->missed, 0);
        taken.unselected = xchg(&shared->unselected, 0);
        pt_output_send(worker, PT_RECORD_ROW, row, &taken, sizeof(taken), NULL, 0);
    }
}

static struct pt_cpu_profile *other_profile(struct pt_cpu *cpu)
{
    return sends_while_running() ? &cpu->profiles[cpu->profile == &cpu->profiles[0]] : cpu->profile;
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
    send_shared_counts(&pt_process_worker);
    for_each_possible_cpu(number)
        send_profile(&pt_process_worker, number, other_profile(per_cpu(pt_cpus, number)));
}
