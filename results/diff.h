// SPDX-License-Identifier: GPL-2.0-only
/* Two profiles side by side: the mean cost of a call, row by row. Index 0 is the old one, and 1 the new. */
#pragma once

#include "base/strbuf.h"
#include "results/profile.h"
#include "results/view.h"

enum verdict {
    VERDICT_SAME,
    VERDICT_NOISE,  /* no more than the calls' own variation, or the calibration's, explains */
    VERDICT_UNSURE, /* too few calls to tell */
    VERDICT_UP,
    VERDICT_DOWN,
    VERDICT_CAME,
    VERDICT_WENT,
    VERDICT_UNMEASURED,
};

struct change {
    const struct figures *figures[2]; /* NULL where the row is absent, or has no measured call */
    enum verdict verdict;
    double percent;       /* with both figures; infinite from a mean of 0 */
    bool over_limit;      /* it fails the gate */
    bool may_be_over;     /* beyond the limit, but with too few calls to tell */
    double whole_percent; /* where it fails as new cost, the rise of all rows together; otherwise 0 */
};

struct diff_row {
    const struct profile_row *rows[2];  /* one may be NULL */
    const struct profile_row *replaces; /* of a new row: the gone one that it seems to be, renamed */
    struct change *changes;             /* for each event */
};

struct diff {
    struct arena arena;
    const struct profile *profiles[2];
    string_vec events;         /* those that both have */
    VEC(struct diff_row) rows; /* those in common first, by how much their change weighs */
    size_t rows_in_common;
    bool is_of_samples; /* a mean is then all of a function's events, and its calls are its samples */
};

/* diff.c */
struct diff diff_profiles(const struct profile *before, const struct profile *after, bool is_of_samples);
void diff_free(struct diff *diff);
const struct profile_row *diff_row_identity(const struct diff_row *row);
/* One side's figures for one of the diff's events. NULL without a row, or without a measured call. */
const struct figures *diff_figures(const struct diff *diff, size_t side, const struct profile_row *row,
                                   size_t event);

/* diff_match.c: makes the rows, without their changes. */
void diff_match_rows(struct diff *diff);
/* The name without what a compiler adds to a copy or a part of a function, such as ".isra.0". */
const char *diff_source_name(struct arena *arena, const char *name);

/* diff_renames.c: sets `replaces`. */
void diff_find_renames(struct diff *diff);

/*
 * diff_callees.c: what one side's row spent in functions that the other run measured too, and that the other
 * side's row never came to.
 */
double diff_cost_of_other_callees(const struct diff *diff, const struct profile_row *const rows[2],
                                  size_t side, size_t event);

/* diff_noise.c */
/* Both rows have the event measured. */
enum verdict diff_judge(const struct diff *diff, const struct profile_row *const rows[2], size_t event);
/* Whether chance does not explain a difference of so many standard errors, in any of the diff's rows. */
bool diff_is_significant(const struct diff *diff, double errors);

/* diff_gate.c */
/* Marks the changes that are beyond a limit. False if no row in common has the event measured. */
bool diff_apply_limit(struct diff *diff, const char *event, long double percent);

/* diff_output.c */
void write_diff_table(const struct diff *diff, const struct view *view, struct strbuf *out);
void write_diff_json(const struct diff *diff, struct strbuf *out);
