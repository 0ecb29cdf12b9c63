// SPDX-License-Identifier: GPL-2.0-only
/*
 * One CPU's part of the profile. Most rows are never called on a given CPU, and most octaves never seen, so
 * their figures are cut from a reserved arena when first needed. Context: any, one user at a time.
 */
#pragma once

#include "portable/row_index.h"

struct pt_cpu_profile_column {
    struct pt_tally tally;
    pt_u64 lone_sum;                /* see pt_cpu_profile_record_lone */
    pt_u32 octaves[PT_OCTAVES + 1]; /* places of PT_OCTAVE_BUCKETS counts; one more keeps the alignment */
};

struct pt_cpu_profile_row {
    struct pt_row_report counts;
    pt_u64 lone_calls;
    pt_u32 columns; /* the place of a struct pt_cpu_profile_column for each */
};

/* A place is an index into `arena`, and 0 is none. */
struct pt_cpu_profile {
    pt_u32 column_count, row_count, path_count;
    pt_u32 used, size;
    bool has_ample_room; /* for a new octave in every column */
    struct pt_cpu_profile_row *rows;
    pt_u32 *paths; /* places of a path's calls, and total and self for each column */
    pt_u64 *arena;
};

/* Returns how many zeroed bytes pt_cpu_profile_place needs. */
pt_u64 pt_cpu_profile_plan(struct pt_cpu_profile *profile, const struct pt_row_index *row_index,
                           pt_u32 columns, pt_u64 arena_bytes);
void pt_cpu_profile_place(struct pt_cpu_profile *profile, void *memory);
void pt_cpu_profile_clear(struct pt_cpu_profile *profile);

/* False, and nothing is recorded, when the arena is full. */
bool pt_cpu_profile_record(struct pt_cpu_profile *profile, const struct pt_call *call,
                           const struct pt_cost *cost);

/*
 * For a lone call, whose total and self are its cost and whose path is its row. It leaves out those and
 * whatever else pt_cpu_profile_close can derive. False, and nothing is recorded, if the row is new or the
 * arena is nearly full. `trap` is that of the return.
 */
bool pt_cpu_profile_record_lone(struct pt_cpu_profile *profile, pt_u32 row, const struct pt_account *account,
                                const struct pt_trap *trap);
/* Once, before the profile is read. */
void pt_cpu_profile_close(struct pt_cpu_profile *profile);

static inline void *pt_cpu_profile_at(const struct pt_cpu_profile *profile, pt_u32 place)
{
    return &profile->arena[place];
}

/* The number of the bucket for a value, over all octaves, and the least value in a bucket. */
pt_u32 pt_bucket_of(pt_u64 value);
pt_u64 pt_bucket_start(pt_u32 bucket);
