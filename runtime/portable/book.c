// SPDX-License-Identifier: GPL-2.0-only
#include "portable/book.h"

#include "portable/freestanding.h"
#include "portable/wide.h"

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
                             .used = 1,
                             .size = (pt_u32)(arena_bytes / sizeof(pt_u64))};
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
    book->used = 1;
}

pt_u32 pt_bucket_of(pt_u64 value)
{
    if (value < PT_OCTAVE_BUCKETS)
        return (pt_u32)value;
    pt_u32 shift = 59 - (pt_u32)__builtin_clzll(value);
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
        book->used += (pt_u32)words;
    }
    return pt_book_at(book, *place);
}

static pt_u64 *bucket_for(struct pt_book *book, struct pt_book_column *column, pt_u64 value)
{
    pt_u32 bucket = pt_bucket_of(value);
    pt_u64 *octave = provide(book, &column->octaves[bucket / PT_OCTAVE_BUCKETS], PT_OCTAVE_BUCKETS);
    return octave ? &octave[bucket % PT_OCTAVE_BUCKETS] : NULL;
}

static void add_to_tally(struct pt_tally *tally, const struct pt_cost_column *cost, bool outermost)
{
    if (tally->measured++ == 0 || cost->all < tally->min)
        tally->min = cost->all;
    if (cost->all > tally->max)
        tally->max = cost->all;
    tally->sum += cost->all;
    tally->self += cost->self;
    pt_add_square(tally->squares, cost->all);
    if (outermost) {
        tally->total += cost->all;
        tally->raw_total += cost->raw;
    }
}

/* A path that finds no room is only missing from the call tree, which pmtap-run notices. */
static void add_to_path(struct pt_book *book, pt_u32 path, const struct pt_cost *cost)
{
    pt_u64 *figures =
        path == PT_LOST_PATH ? NULL : provide(book, &book->paths[path], 1 + 2 * (pt_u64)book->column_count);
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

    for (pt_u32 i = 0; i < count; i++)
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
