// SPDX-License-Identifier: GPL-2.0-only
/* Two profiles side by side: the mean cost of a call, row by row. Index 0 is the old one, and 1 the new. */
#pragma once

#include "base/strbuf.h"
#include "report/profile.h"
#include "report/view.h"

enum verdict {
    VERDICT_SAME,
    VERDICT_NOISE,  /* no more than the calls' own variation, or the calibration's, explains */
    VERDICT_UNSURE, /* one call tells nothing of the variation */
    VERDICT_UP,
    VERDICT_DOWN,
    VERDICT_CAME,
    VERDICT_WENT,
    VERDICT_UNMEASURED,
};

struct change {
    const struct figures *figures[2]; /* NULL where the row is absent, or has no measured call */
    enum verdict verdict;
    double percent; /* with both figures; infinite from a mean of 0 */
    bool over_limit;
};

struct diff_row {
    const struct profile_row *rows[2]; /* one may be NULL */
    struct change *changes;            /* for each event */
};

struct diff {
    struct arena arena;
    const struct profile *profiles[2];
    string_vec events;         /* those that both have */
    VEC(struct diff_row) rows; /* those in common first, by how much their change weighs */
    size_t rows_in_common;
    bool is_of_samples; /* a mean is then all of a function's events, and its calls are its samples */
};

struct diff diff_profiles(const struct profile *before, const struct profile *after, bool is_of_samples);
void diff_free(struct diff *diff);
/* Marks the means that are up by more than `percent`. False if there was none to compare. */
bool diff_apply_limit(struct diff *diff, const char *event, long double percent);

const struct profile_row *diff_row_identity(const struct diff_row *row);

void write_diff_table(const struct diff *diff, const struct view *view, struct strbuf *out);
void write_diff_json(const struct diff *diff, struct strbuf *out);
