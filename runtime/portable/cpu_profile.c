// SPDX-License-Identifier: GPL-2.0-only
#include "portable/cpu_profile.h"

#include "portable/freestanding.h"
#include "portable/wide.h"

static void set_used(struct pt_book *book, pt_u32 used)
{
    book->used = used;
    book->has_ample_room = book->size - used >= PT_MAX_EVENTS * PT_OCTAVE_BUCKETS;
}

static pt_u64 index_size(const struct pt_book *book)
{
    return book->row_count * sizeof(*book->rows) + book->path_count * sizeof(*book->paths);
}

pt_u64 pt_book_plan(struct pt_book *book, const struct pt_catalog *catalog, pt_u32 columns,
                    pt_u64 arena_bytes)
{
    *book = (struct pt_book){.column_count = columns,
                             .row_count = catalog->row_count,
                             .path_count = catalog->path_count,
                             .size = (pt_u32)(arena_bytes / sizeof(pt_u64))};
    set_used(book, 1);
    return book->size * sizeof(pt_u64) + index_size(book);
}

void pt_book_place(struct pt_book *book, void *memory)
{
    book->arena = memory;
    book->rows = pt_book_at(book, book->size);
    book->paths = (pt_u32 *)(book->rows + book->row_count);
}

void pt_book_clear(struct pt_book *book)
{
    memset(book->arena, 0, book->used * sizeof(pt_u64));
    memset(book->rows, 0, index_size(book));
    set_used(book, 1);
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
static void *provide(struct pt_book *book, pt_u32 *place, pt_u64 words)
{
    if (pt_unlikely(!*place)) {
        if (book->size - book->used < words)
            return NULL;
        *place = book->used;
        set_used(book, book->used + (pt_u32)words);
    }
    return pt_book_at(book, *place);
}

static pt_u64 *bucket_for(struct pt_book *book, struct pt_book_column *column, pt_u64 value)
{
    pt_u32 bucket = pt_bucket_of(value), *octave = &column->octaves[bucket / PT_OCTAVE_BUCKETS];
    if (pt_unlikely(!*octave) && !provide(book, octave, PT_OCTAVE_BUCKETS))
        return NULL;
    return pt_book_at(book, *octave + bucket % PT_OCTAVE_BUCKETS);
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
static pt_u64 *figures_of_path(struct pt_book *book, pt_u32 path)
{
    return path == PT_LOST_PATH ? NULL
                                : provide(book, &book->paths[path], 1 + 2 * (pt_u64)book->column_count);
}

static void add_to_path(struct pt_book *book, pt_u32 path, const struct pt_cost *cost)
{
    pt_u64 *figures = figures_of_path(book, path);
    if (!figures)
        return;
    figures[0]++;
    for (pt_u32 i = 0; i < book->column_count; i++) {
        if (!(cost->missing >> i & 1)) {
            figures[1 + 2 * i] += cost->columns[i].all;
            figures[2 + 2 * i] += cost->columns[i].self;
        }
    }
}

bool pt_book_record(struct pt_book *book, const struct pt_call *call, const struct pt_cost *cost)
{
    const pt_u32 count = book->column_count;
    struct pt_book_row *row = &book->rows[call->row];
    struct pt_book_column *columns = provide(book, &row->columns, count * sizeof(*columns) / sizeof(pt_u64));
    if (!columns)
        return false;

    for (pt_u32 i = 0; !book->has_ample_room && i < count; i++)
        if (!(cost->missing >> i & 1) && !bucket_for(book, &columns[i], cost->columns[i].all))
            return false;
    for (pt_u32 i = 0; i < count; i++) {
        if (!(cost->missing >> i & 1)) {
            ++*bucket_for(book, &columns[i], cost->columns[i].all);
            add_to_tally(&columns[i].tally, &cost->columns[i], cost->outermost);
        }
    }
    row->counts.calls++;
    row->counts.unmeasured += (cost->missing & ((1U << count) - 1)) != 0;
    if (cost->outermost) {
        row->counts.interrupts += cost->interrupts;
        row->counts.switches += cost->switches;
    }
    add_to_path(book, call->path, cost);
    return true;
}

bool pt_book_record_lone(struct pt_book *book, pt_u32 id, const struct pt_account *account,
                         const struct pt_trap *trap)
{
    struct pt_book_row *row = &book->rows[id];
    /* Then each column has had a value, so its `min` is one. */
    if (pt_unlikely(row->counts.calls == row->counts.unmeasured || !book->has_ample_room))
        return false;

    struct pt_book_column *column = pt_book_at(book, row->columns);
    const pt_u64 count = book->column_count;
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
        ++*bucket_for(book, column++, (pt_u64)cost);
    } while (++i < count);
    return true;
}

void pt_book_close(struct pt_book *book)
{
    for (pt_u32 id = 0; id < book->row_count; id++) {
        struct pt_book_row *row = &book->rows[id];
        if (!row->lone_calls)
            continue;
        struct pt_book_column *columns = pt_book_at(book, row->columns);
        pt_u64 *figures = figures_of_path(book, id);
        row->counts.calls += row->lone_calls;
        if (figures)
            figures[0] += row->lone_calls;
        for (pt_u32 i = 0; i < book->column_count; i++) {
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
