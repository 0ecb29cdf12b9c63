// SPDX-License-Identifier: GPL-2.0-only
/*
 * One CPU's part of the profile. Most rows are never called on a given CPU, and most octaves never seen. So a
 * CPU has only a pointer for each row, and cuts the figures from a block when it first needs them.
 *
 * Context: any, one user at a time.
 */
#pragma once

#include "portable/block_stack.h"
#include "portable/row_index.h"

#define PT_PATHS_IN_PAGE 32
#define PT_MOST_LONE_COLUMNS 4

struct pt_cpu_profile_column {
    /* Of lone calls, each of which is below 2^32. See pt_cpu_profile_record_lone. */
    pt_u64 lone_sum, lone_raw;
    pt_u64 lone_squares[2];
    pt_u64 lone_max;             /* the tally's `max`, but below 2^32 */
    struct pt_tally tally;       /* its `min` is the greatest number until there is a value */
    pt_u64 *octaves[PT_OCTAVES]; /* PT_OCTAVE_BUCKETS counts each, or null */
};

struct pt_cpu_profile_row {
    struct pt_row_report counts;
    struct pt_cpu_profile_column columns[];
};

struct pt_cpu_profile {
    struct pt_cpu_profile_row **rows; /* each may be null */
    pt_u64 **path_pages;              /* the same */
    pt_u32 column_count, row_count, path_count;
    pt_u32 room;
    char *unused;
    void *(*take_block)(void); /* PT_BLOCK_SIZE zeroed bytes, or null */
};

/* Returns how many zeroed bytes pt_cpu_profile_place needs. */
pt_u64 pt_cpu_profile_plan(struct pt_cpu_profile *profile, const struct pt_row_index *row_index,
                           pt_u32 columns, void *(*take_block)(void));
void pt_cpu_profile_place(struct pt_cpu_profile *profile, void *memory);
/* How many blocks to keep ready for so many such profiles. */
pt_u64 pt_cpu_profile_spare_blocks(const struct pt_cpu_profile *profile, pt_u32 profiles);
/* It keeps its memory. */
void pt_cpu_profile_clear(struct pt_cpu_profile *profile);

struct pt_cpu_profile_row *pt_cpu_profile_add_row(struct pt_cpu_profile *profile, pt_u32 row);

/* Null if it has no memory and there is none. */
static inline struct pt_cpu_profile_row *pt_cpu_profile_row(struct pt_cpu_profile *profile, pt_u32 row)
{
    return pt_likely(profile->rows[row]) ? profile->rows[row] : pt_cpu_profile_add_row(profile, row);
}

/* False, and nothing is recorded, when there is no memory. */
bool pt_cpu_profile_record(struct pt_cpu_profile *profile, const struct pt_call *call,
                           const struct pt_cost *cost);

/*
 * For a lone call, whose total and self are its cost and whose path is its row. It leaves out those and
 * whatever else pt_cpu_profile_close can derive, the count of opened calls included. False, and nothing is
 * recorded, if it would need memory, if there are too many columns, or if a cost is the least or the greatest
 * yet. `trap` is that of the return, and `columns` is the profile's own number, which a caller may know as a
 * constant.
 */
bool pt_cpu_profile_record_lone(struct pt_cpu_profile *profile, pt_u32 row, const struct pt_account *account,
                                const struct pt_trap *trap, pt_u32 columns);
/* Keeps from that short cut the calls of a row that cost more of the first event. It holds until a call does.
 */
void pt_cpu_profile_limit_lone(struct pt_cpu_profile *profile, pt_u32 row, pt_u64 limit);
/* Once, before the profile is read. */
void pt_cpu_profile_close(struct pt_cpu_profile *profile);

/* A path's calls, then its total and self for each column. Null if it has no calls. */
const pt_u64 *pt_cpu_profile_path(const struct pt_cpu_profile *profile, pt_u32 path);
/* Null if no call has fallen in it. */
const pt_u64 *pt_cpu_profile_octave(const struct pt_cpu_profile_column *column, pt_u32 octave);

/* The number of the bucket for a value, over all octaves, and the least value in a bucket. */
pt_u32 pt_bucket_of(pt_u64 value);
pt_u64 pt_bucket_start(pt_u32 bucket);
