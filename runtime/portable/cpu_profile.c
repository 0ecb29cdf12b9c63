// SPDX-License-Identifier: GPL-2.0-only
#include "portable/cpu_profile.h"

#include "portable/freestanding.h"
#include "portable/wide.h"

#define OCTAVE_SIZE (PT_OCTAVE_BUCKETS * sizeof(pt_u64))
#define NO_VALUE_YET (~0ULL)

/* What is kept ready: every row with so many octaves on so many CPUs, and some blocks more for each CPU. */
enum {
    SPARE_OCTAVES = 6,
    SPARE_PROFILES = 4,
    MOST_SPARE_ROWS = 8192,
    SPARE_BLOCKS_FOR_EACH = 16,
};

#define EACH_COLUMN(column, row, profile)                       \
    for (struct pt_cpu_profile_column *column = (row)->columns; \
         column < (row)->columns + (profile)->column_count; column++)

_Static_assert(sizeof(struct pt_cpu_profile_row) + PT_MAX_EVENTS * sizeof(struct pt_cpu_profile_column) <=
                       PT_BLOCK_SIZE &&
                   sizeof(pt_u64) * PT_PATHS_IN_PAGE * (1 + 2 * PT_MAX_EVENTS) <= PT_BLOCK_SIZE,
               "whatever is cut fits one block");

static pt_u64 row_size(const struct pt_cpu_profile *profile)
{
    return sizeof(struct pt_cpu_profile_row) + profile->column_count * sizeof(struct pt_cpu_profile_column);
}

static pt_u64 path_words(const struct pt_cpu_profile *profile)
{
    return 1 + 2 * (pt_u64)profile->column_count;
}

static pt_u64 path_page_size(const struct pt_cpu_profile *profile)
{
    return PT_PATHS_IN_PAGE * path_words(profile) * sizeof(pt_u64);
}

static pt_u64 path_page_count(const struct pt_cpu_profile *profile)
{
    return profile->path_count / PT_PATHS_IN_PAGE + 1;
}

pt_u64 pt_cpu_profile_plan(struct pt_cpu_profile *profile, const struct pt_row_index *row_index,
                           pt_u32 columns, void *(*take_block)(void))
{
    *profile = (struct pt_cpu_profile){.column_count = columns,
                                       .row_count = row_index->row_count,
                                       .path_count = row_index->path_count,
                                       .take_block = take_block};
    return (profile->row_count + path_page_count(profile)) * sizeof(void *);
}

void pt_cpu_profile_place(struct pt_cpu_profile *profile, void *memory)
{
    profile->rows = memory;
    profile->path_pages = (pt_u64 **)(profile->rows + profile->row_count);
}

pt_u64 pt_cpu_profile_spare_blocks(const struct pt_cpu_profile *profile, pt_u32 profiles)
{
    const pt_u64 rows = profile->row_count < MOST_SPARE_ROWS ? profile->row_count : MOST_SPARE_ROWS;
    const pt_u64 bytes =
        rows * (row_size(profile) + (pt_u64)profile->column_count * SPARE_OCTAVES * OCTAVE_SIZE) +
        path_page_count(profile) * path_page_size(profile) / SPARE_PROFILES;
    return (profiles < SPARE_PROFILES ? profiles : SPARE_PROFILES) * bytes / PT_BLOCK_SIZE +
           (pt_u64)profiles * SPARE_BLOCKS_FOR_EACH;
}

static PT_NOINLINE void *cut(struct pt_cpu_profile *profile, pt_u64 size)
{
    if (profile->room < size) {
        char *block = profile->take_block();
        if (!block)
            return NULL;
        profile->unused = block;
        profile->room = PT_BLOCK_SIZE;
    }
    profile->room -= (pt_u32)size;
    profile->unused += size;
    return profile->unused - size;
}

PT_NOINLINE struct pt_cpu_profile_row *pt_cpu_profile_add_row(struct pt_cpu_profile *profile, pt_u32 id)
{
    struct pt_cpu_profile_row *row = cut(profile, row_size(profile));
    if (row)
        EACH_COLUMN(column, row, profile)
    column->tally.min = NO_VALUE_YET;
    return profile->rows[id] = row;
}

static void clear_row(const struct pt_cpu_profile *profile, struct pt_cpu_profile_row *row)
{
    row->counts = (struct pt_row_report){0};
    EACH_COLUMN(column, row, profile)
    {
        memset(column, 0, __builtin_offsetof(struct pt_cpu_profile_column, octaves));
        column->tally.min = NO_VALUE_YET;
        for (pt_u32 octave = 0; octave < PT_OCTAVES; octave++)
            if (column->octaves[octave])
                memset(column->octaves[octave], 0, OCTAVE_SIZE);
    }
}

void pt_cpu_profile_clear(struct pt_cpu_profile *profile)
{
    for (pt_u32 id = 0; id < profile->row_count; id++)
        if (profile->rows[id])
            clear_row(profile, profile->rows[id]);
    for (pt_u64 page = 0; page < path_page_count(profile); page++)
        if (profile->path_pages[page])
            memset(profile->path_pages[page], 0, path_page_size(profile));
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

static pt_u64 *bucket_for(struct pt_cpu_profile *profile, struct pt_cpu_profile_column *column, pt_u64 value)
{
    const pt_u32 bucket = pt_bucket_of(value);
    pt_u64 **octave = &column->octaves[bucket / PT_OCTAVE_BUCKETS];
    if (pt_unlikely(!*octave) && !(*octave = cut(profile, OCTAVE_SIZE)))
        return NULL;
    return *octave + bucket % PT_OCTAVE_BUCKETS;
}

static void add_to_column(struct pt_cpu_profile_column *column, const struct pt_cost_column *cost,
                          bool outermost)
{
    struct pt_tally *tally = &column->tally;
    tally->measured++;
    if (pt_unlikely(cost->all < tally->min))
        tally->min = cost->all;
    if (pt_unlikely(cost->all > tally->max)) {
        tally->max = cost->all;
        column->lone_max = cost->all >> 32 ? 0xffffffffU : cost->all;
    }
    pt_add_square(tally->squares, cost->all);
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
    if (pt_unlikely(path == PT_LOST_PATH))
        return NULL;
    pt_u64 **page = &profile->path_pages[path / PT_PATHS_IN_PAGE];
    if (pt_unlikely(!*page) && !(*page = cut(profile, path_page_size(profile))))
        return NULL;
    return *page + path % PT_PATHS_IN_PAGE * path_words(profile);
}

bool pt_cpu_profile_record(struct pt_cpu_profile *profile, const struct pt_call *call,
                           const struct pt_cost *cost)
{
    const pt_u32 count = profile->column_count, missing = cost->missing & ((1U << count) - 1);
    struct pt_cpu_profile_row *row = pt_cpu_profile_row(profile, call->head.row);
    pt_u64 *buckets[PT_MAX_EVENTS];
    if (!row)
        return false;
    for (pt_u32 i = 0; i < count; i++) {
        buckets[i] = missing >> i & 1 ? NULL : bucket_for(profile, &row->columns[i], cost->columns[i].all);
        if (pt_unlikely(!buckets[i]) && !(missing >> i & 1))
            return false;
    }

    pt_u64 *figures = figures_of_path(profile, call->path);
    for (pt_u32 i = 0; i < count; i++) {
        if (pt_unlikely(!buckets[i]))
            continue;
        ++*buckets[i];
        add_to_column(&row->columns[i], &cost->columns[i], cost->outermost);
        if (pt_likely(figures)) {
            figures[1 + 2 * i] += cost->columns[i].all;
            figures[2 + 2 * i] += cost->columns[i].self;
        }
    }
    if (pt_likely(figures))
        figures[0]++;
    row->counts.calls++;
    row->counts.unmeasured += missing != 0;
    if (cost->outermost) {
        row->counts.interrupts += cost->interrupts;
        row->counts.switches += cost->switches;
    }
    return true;
}

struct lone_value {
    pt_u64 raw, cost, *bucket;
};

/* A value within the range that the column has seen needs nothing new but, rarely, its octave. */
static bool find_lone_value(const struct pt_cpu_profile_column *column, const struct pt_account *account,
                            const struct pt_trap *trap, pt_u32 i, struct lone_value *value)
{
    value->raw = account->begin.values[i] - account->end.values[i];
    value->cost = value->raw - (pt_u64)account->trap->columns[i].after - (pt_u64)trap->columns[i].before;
    if (pt_unlikely(value->cost < column->tally.min || value->cost > column->lone_max))
        return false;
    const pt_u64 bucket = pt_bucket_of(value->cost);
    pt_u64 *octave = column->octaves[bucket / PT_OCTAVE_BUCKETS];
    if (pt_unlikely(!octave))
        return false;
    value->bucket = octave + bucket % PT_OCTAVE_BUCKETS;
    return true;
}

static void add_lone_value(struct pt_cpu_profile_column *column, const struct lone_value *value)
{
    column->lone_sum += value->cost;
    column->lone_raw += value->raw;
    if (pt_unlikely(__builtin_add_overflow(column->lone_squares[0], value->cost * value->cost,
                                           &column->lone_squares[0])))
        column->lone_squares[1]++;
    ++*value->bucket;
}

bool pt_cpu_profile_record_lone(struct pt_cpu_profile *profile, pt_u32 id, const struct pt_account *account,
                                const struct pt_trap *trap, pt_u32 columns)
{
    struct pt_cpu_profile_row *row = profile->rows[id];
    struct lone_value values[PT_MOST_LONE_COLUMNS];
    if (pt_unlikely(!row || columns > PT_MOST_LONE_COLUMNS))
        return false;
#pragma GCC unroll 2
    for (pt_u32 i = 0; i < columns; i++)
        if (!find_lone_value(&row->columns[i], account, trap, i, &values[i]))
            return false;
#pragma GCC unroll 2
    for (pt_u32 i = 0; i < columns; i++)
        add_lone_value(&row->columns[i], &values[i]);
    return true;
}

void pt_cpu_profile_limit_lone(struct pt_cpu_profile *profile, pt_u32 id, pt_u64 limit)
{
    if (!profile->rows[id])
        return;
    struct pt_cpu_profile_column *column = &profile->rows[id]->columns[0];
    limit = limit < column->tally.max ? limit : column->tally.max;
    column->lone_max = limit >> 32 ? 0xffffffffU : limit;
}

static pt_u64 sum_of_octave(const pt_u64 *counts)
{
    pt_u64 sum = 0;
    for (pt_u32 i = 0; counts && i < PT_OCTAVE_BUCKETS; i++)
        sum += counts[i];
    return sum;
}

/* They are in the buckets, but in no other count. */
static pt_u64 count_lone_calls(const struct pt_cpu_profile_column *column)
{
    pt_u64 sum = 0;
    for (pt_u32 octave = 0; octave < PT_OCTAVES; octave++)
        sum += sum_of_octave(column->octaves[octave]);
    return sum - column->tally.measured;
}

static void close_column(struct pt_cpu_profile_column *column, pt_u64 lone_calls)
{
    struct pt_tally *tally = &column->tally;
    const unsigned __int128 lone = (unsigned __int128)column->lone_squares[1] << 64 | column->lone_squares[0],
                            low = ((unsigned __int128)tally->squares[1] << 64 | tally->squares[0]) + lone;
    tally->squares[0] = (pt_u64)low;
    tally->squares[1] = (pt_u64)(low >> 64);
    tally->squares[2] += low < lone;
    tally->measured += lone_calls;
    tally->sum += column->lone_sum;
    tally->self += column->lone_sum;
    tally->total += column->lone_sum;
    tally->raw_total += column->lone_raw;
    if (!tally->measured)
        tally->min = 0;
}

static void close_row(struct pt_cpu_profile *profile, pt_u32 id)
{
    struct pt_cpu_profile_row *row = profile->rows[id];
    const pt_u64 lone_calls = count_lone_calls(&row->columns[0]);
    pt_u64 *figures = lone_calls ? figures_of_path(profile, id) : NULL;
    row->counts.opened += lone_calls;
    row->counts.calls += lone_calls;
    if (figures)
        figures[0] += lone_calls;
    for (pt_u32 i = 0; i < profile->column_count; i++) {
        close_column(&row->columns[i], lone_calls);
        if (figures) {
            figures[1 + 2 * i] += row->columns[i].lone_sum;
            figures[2 + 2 * i] += row->columns[i].lone_sum;
        }
    }
}

void pt_cpu_profile_close(struct pt_cpu_profile *profile)
{
    for (pt_u32 id = 0; id < profile->row_count; id++)
        if (profile->rows[id])
            close_row(profile, id);
}

const pt_u64 *pt_cpu_profile_path(const struct pt_cpu_profile *profile, pt_u32 path)
{
    const pt_u64 *page = profile->path_pages[path / PT_PATHS_IN_PAGE];
    const pt_u64 *figures = page ? page + path % PT_PATHS_IN_PAGE * path_words(profile) : NULL;
    return figures && figures[0] ? figures : NULL;
}

const pt_u64 *pt_cpu_profile_octave(const struct pt_cpu_profile_column *column, pt_u32 octave)
{
    return sum_of_octave(column->octaves[octave]) ? column->octaves[octave] : NULL;
}
