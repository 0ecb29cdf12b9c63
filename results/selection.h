// SPDX-License-Identifier: GPL-2.0-only
/* --sort, --top and --min-share: which rows of a result are shown, and in what order. */
#pragma once

#include "base/error.h"
#include "results/format.h"

bool selection_is_given(const struct selection *selection);
/* Fails unless a result of that kind has the column of --sort. `events` has commas between the names. */
MUST_CHECK struct error *selection_check(const struct selection *selection, enum result_kind kind,
                                         const char *events);
MUST_CHECK struct error *selection_check_profile(const struct selection *selection,
                                                 const struct profile *profile);

/* The event that --sort names, or else the first. Shares are of its cost. */
size_t selection_event(const struct selection *selection, const struct profile *profile);
/* The column of --sort without its event, such as "calls" or "self". */
const char *selection_figure(const struct selection *selection);
/* How many of so many rows --top leaves. With neither --top nor --min-share, the terminal decides. */
size_t selection_limit(const struct view *view, size_t count);
/* Says how many rows are not shown, if any. */
void selection_note_hidden(struct grid *grid, size_t shown, size_t count);

/*
 * These give a result that shares the memory of the first and of the arena. If rows are left out, so is all
 * that refers to rows, and a note says so.
 */
struct profile select_rows(struct arena *arena, const struct profile *profile, const struct view *view);
struct samples select_functions(struct arena *arena, const struct samples *samples, const struct view *view);
