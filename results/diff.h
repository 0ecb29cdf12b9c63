// SPDX-License-Identifier: GPL-2.0-only
/* Two profiles side by side: the mean cost of a call, row by row. Index 0 is the old one, and 1 the new. */
#pragma once

#include "base/strbuf.h"
#include "results/call_tree.h"
#include "results/sections.h"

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
    struct {
        enum verdict verdict;
        double percent; /* not finite unless both have the row */
    } calls;
};

#define UNATTRIBUTED "[unattributed]"

/* What a row adds to the change in one call of the root. */
struct contribution {
    const struct diff_row *row; /* NULL for what no row explains */
    double calls[2];            /* in one call of the root */
    double self[2];             /* of one of those calls, in the first event */
    double *changes;            /* for each event; NAN if the root was not measured in it */
};

typedef VEC(struct contribution) contribution_vec;

struct diff {
    struct arena arena;
    const struct profile *profiles[2];
    string_vec events;         /* those that both have */
    VEC(struct diff_row) rows; /* those in common first, by how much their change weighs */
    size_t rows_in_common;
    string_vec warnings; /* why the two may not be comparable */
    bool is_of_samples;  /* a mean is then all of a function's events, and its calls are its samples */
    const struct samples *samples[2]; /* if so; only the page needs them */
    const struct call_path *roots[2]; /* NULL unless all calls of both lie under one function */
    contribution_vec contributions;   /* with roots. The largest in the first event come first */
};

extern const char *const diff_sides[2];

/* diff.c */
struct diff diff_profiles(const struct profile *before, const struct profile *after, bool is_of_samples);
void diff_free(struct diff *diff);
const char *verdict_name(enum verdict verdict);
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

/* diff_contributions.c */
void diff_find_contributions(struct diff *diff);
/* These three need roots. */
const struct profile_row *diff_root_row(const struct diff *diff, size_t side);
double diff_per_root_call(const struct diff *diff, size_t side, size_t event, uint64_t cost);
double diff_root_mean(const struct diff *diff, size_t side, size_t event);
/* Such as "more calls" or "dearer". */
const char *contribution_cause(struct arena *arena, const struct contribution *part);

/* diff_noise.c */
/* Both rows have the event measured. */
enum verdict diff_judge(const struct diff *diff, const struct profile_row *const rows[2], size_t event);
/* Whether chance does not explain a difference of so many standard errors, in any of the diff's rows. */
bool diff_is_significant(const struct diff *diff, double errors);

/* diff_gate.c */
/* Marks the changes that are beyond a limit. False if no row in common has the event measured. */
bool diff_apply_limit(struct diff *diff, const char *event, long double percent);

/* diff_table.c, diff_json.c and diff_html.c */
/* The machine and the command of one side. */
const char *diff_run_text(struct arena *arena, const struct diff *diff, size_t side);
void diff_fill(struct sections *sections, const struct diff *diff);
typedef void diff_writer(const struct diff *diff, const struct view *view, struct strbuf *out);
diff_writer write_diff_table, write_diff_json, write_diff_html;
