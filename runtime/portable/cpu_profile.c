// SPDX-License-Identifier: GPL-2.0-only
#include "portable/cpu_profile.h"

#include "portable/freestanding.h"
#include "portable/wide.h"

static void set_used(struct pt_cpu_profile *profile, pt_u32 used)
{
    profile->used = used;
    profile->has_ample_room = profile->size - used >= PT_MAX_EVENTS * PT_OCTAVE_BUCKETS;
}

static pt_u64 index_size(const struct pt_cpu_profile *profile)
{
    return profile->row_count * sizeof(*profile->rows) + profile->path_count * sizeof(*profile->paths);
}

pt_u64 pt_cpu_profile_plan(struct pt_cpu_profile *profile, const struct pt_row_index *row_index,
                           pt_u32 columns, pt_u64 arena_bytes)
{
    *profile = (struct pt_cpu_profile){.column_count = columns,
                                       .row_count = row_index->row_count,
                                       .path_count = row_index->path_count,
                                       .size = (pt_u32)(arena_bytes / sizeof(pt_u64))};
    set_used(profile, 1);
    return profile->size * sizeof(pt_u64) + index_size(profile);
}

void pt_cpu_profile_place(struct pt_cpu_profile *profile, void *memory)
{
    profile->arena = memory;
    profile->rows = pt_cpu_profile_at(profile, profile->size);
    profile->paths = (pt_u32 *)(profile->rows + profile->row_count);
}

void pt_cpu_profile_clear(struct pt_cpu_profile *profile)
{
    memset(profile->arena, 0, profile->used * sizeof(pt_u64));
    memset(profile->rows, 0, index_size(profile));
    set_used(profile, 1);
}

pt_u32 pt_bucket_of(pt_u64 value)
{
    pt_u32 shift = 59 - (pt_u32)__builtin_clzll(value | PT_OCTAVE_BUCKETS);
    return shift * PT_OCTAVE_BUCKETS + (pt_u32)(value >> shift);
}

pt_u64 pt_bucket_start(pt_u32 bucket)
{
    if (bucket < PT_OCTAVE_BUCKETS)
        return bucket;
    return (pt_u64)(PT_OCTAVE_BUCKETS + bucket % PT_OCTAVE_BUCKETS) << (bucket / PT_OCTAVE_BUCKETS - 1);
}

/* What is at `*place`, which is given `words` first if it has none. Null when they are not to be had. */
static void *provide(struct pt_cpu_profile *profile, pt_u32 *place, pt_u64 words)
{
    if (pt_unlikely(!*place)) {
        if (profile->size - profile->used < words)
            return NULL;
        *place = profile->used;
        set_used(profile, profile->used + (pt_u32)words);
    }
    return pt_cpu_profile_at(profile, *place);
}

static pt_u64 *bucket_for(struct pt_cpu_profile *profile, struct pt_cpu_profile_column *column, pt_u64 value)
{
    pt_u32 bucket = pt_bucket_of(value), *octave = &column->octaves[bucket / PT_OCTAVE_BUCKETS];
    if (pt_unlikely(!*octave) && !provide(profile, octave, PT_OCTAVE_BUCKETS))
        return NULL;
    return pt_cpu_profile_at(profile, *octave + bucket % PT_OCTAVE_BUCKETS);
}

static void add_to_spread(struct pt_tally *tally, pt_u64 cost)
{
    if (pt_unlikely(cost < tally->min))
        tally->min = cost;
    if (pt_unlikely(cost > tally->max))
        tally->max = cost;
    pt_add_square(tally->squares, cost);
}

static void add_to_tally(struct pt_tally *tally, const struct pt_cost_column *cost, bool outermost)
{
    if (tally->measured++ == 0)
        tally->min = cost->all;
    add_to_spread(tally, cost->all);
    tally->sum += cost->all;
    tally->self += cost->self;
    if (outermost) {
        tally->total += cost->all;
        tally->raw_total += cost->raw;
        tally->in_interrupts += cost->in_interrupts;
    }
}

/* A path that finds no room is only missing from the call tree, which pmtap-run notices. */
static pt_u64 *figures_of_path(struct pt_cpu_profile *profile, pt_u32 path)
{
    return path == PT_LOST_PATH
               ? NULL
               : provide(profile, &profile->paths[path], 1 + 2 * (pt_u64)profile->column_count);
}

static void add_to_path(struct pt_cpu_profile *profile, pt_u32 path, const struct pt_cost *cost)
{
    pt_u64 *figures = figures_of_path(profile, path);
    if (!figures)
        return;
    figures[0]++;
    for (pt_u32 i = 0; i < profile->column_count; i++) {
        if (!(cost->missing >> i & 1)) {
            figures[1 + 2 * i] += cost->columns[i].all;
            figures[2 + 2 * i] += cost->columns[i].self;
        }
    }
}

bool pt_cpu_profile_record(struct pt_cpu_profile *profile, const struct pt_call *call,
                           const struct pt_cost *cost)
{
    const pt_u32 count = profile->column_count;
    struct pt_cpu_profile_row *row = &profile->rows[call->row];
    struct pt_cpu_profile_column *columns =
        provide(profile, &row->columns, count * sizeof(*columns) / sizeof(pt_u64));
    if (!columns)
        return false;

    for (pt_u32 i = 0; !profile->has_ample_room && i < count; i++)
        if (!(cost->missing >> i & 1) && !bucket_for(profile, &columns[i], cost->columns[i].all))
            return false;
    for (pt_u32 i = 0; i < count; i++) {
        if (!(cost->missing >> i & 1)) {
            ++*bucket_for(profile, &columns[i], cost->columns[i].all);
            add_to_tally(&columns[i].tally, &cost->columns[i], cost->outermost);
        }
    }
    row->counts.calls++;
    row->counts.unmeasured += (cost->missing & ((1U << count) - 1)) != 0;
    if (cost->outermost) {
        row->counts.interrupts += cost->interrupts;
        row->counts.switches += cost->switches;
    }
    add_to_path(profile, call->path, cost);
    return true;
}

bool pt_cpu_profile_record_lone(struct pt_cpu_profile *profile, pt_u32 id, const struct pt_account *account,
                                const struct pt_trap *trap)
{
    struct pt_cpu_profile_row *row = &profile->rows[id];
    /* Then each column has had a value, so its `min` is one. */
    if (pt_unlikely(row->counts.calls == row->counts.unmeasured || !profile->has_ample_room))
        return false;

    struct pt_cpu_profile_column *column = pt_cpu_profile_at(profile, row->columns);
    const pt_u64 count = profile->column_count;
    pt_u64 i = 0;
    row->lone_calls++;
    do {
        const pt_s64 raw = (pt_s64)(account->begin.values[i] - account->end.values[i]);
        pt_s64 cost = raw - account->trap->columns[i].after - trap->columns[i].before;
        if (cost < 0)
            cost = 0;
        column->lone_sum += (pt_u64)cost;
        column->tally.raw_total += (pt_u64)raw;
        add_to_spread(&column->tally, (pt_u64)cost);
        ++*bucket_for(profile, column++, (pt_u64)cost);
    } while (++i < count);
    return true;
}

void pt_cpu_profile_close(struct pt_cpu_profile *profile)
{
    for (pt_u32 id = 0; id < profile->row_count; id++) {
        struct pt_cpu_profile_row *row = &profile->rows[id];
        if (!row->lone_calls)
            continue;
        struct pt_cpu_profile_column *columns = pt_cpu_profile_at(profile, row->columns);
        pt_u64 *figures = figures_of_path(profile, id);
        row->counts.calls += row->lone_calls;
        if (figures)
            figures[0] += row->lone_calls;
        for (pt_u32 i = 0; i < profile->column_count; i++) {
            struct pt_tally *tally = &columns[i].tally;
            const pt_u64 sum = columns[i].lone_sum;
            tally->measured += row->lone_calls;
            tally->sum += sum;
            tally->self += sum;
            tally->total += sum;
            if (figures) {
                figures[1 + 2 * i] += sum;
                figures[2 + 2 * i] += sum;
            }
        }
    }
}
