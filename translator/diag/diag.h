// SPDX-License-Identifier: GPL-2.0-only
/* Mistakes in a script. Passes collect them and go on; whoever runs the passes prints them. */
#pragma once

#include "base/strbuf.h"
#include "base/table.h"
#include "diag/source.h"
#include "diag/tags.h"

struct diagnostic {
    enum diag_tag tag;
    bool is_warning;
    struct span span;
    const char *message;
    const char *fix;
    struct span note_span;
    const char *note;
};

struct diagnostics {
    struct arena *arena;
    bool hide_warnings;
    size_t error_count;
    VEC(struct diagnostic) pending;
    struct table seen;
    size_t repeated_errors;
    struct table searches_by_place;
    size_t searches;
    bool last_was_dropped;
};

/* A message is kept once for each place, however many probes share the code. */
void diag_error(struct diagnostics *diags, struct span span, enum diag_tag tag, const char *format, ...)
    PRINTF_LIKE(4, 5);
void diag_warning(struct diagnostics *diags, struct span span, enum diag_tag tag, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* These add to the latest diagnostic: what to do about it, and a second place that explains it. */
void diag_fix(struct diagnostics *diags, const char *format, ...) PRINTF_LIKE(2, 3);
void diag_note(struct diagnostics *diags, struct span span, const char *format, ...) PRINTF_LIKE(3, 4);
/* A fix that offers another spelling. Does nothing for NULL. */
void diag_suggest(struct diagnostics *diags, const char *spelling);

/* Whether so many errors are known, or have been repeated, that looking for more is wasted. */
bool diag_saturated(const struct diagnostics *diags);
/*
 * Ask before each search for a suggestion. One goes through every name, and a macro or an alias can repeat
 * its cause a million times, with or without an error. So each place has a few, and the script some hundreds.
 */
bool diag_may_search(struct diagnostics *diags, struct span span);

/* Renders and forgets what has been collected. The text holds no control codes but tabs and newlines. */
void diag_flush(struct diagnostics *diags, struct strbuf *out);

/* The parts of a diagnostic, for errors at run time: FILE:LINE:COLUMN, and the line with its caret. */
void diag_put_position(struct strbuf *out, struct span span);
void diag_put_excerpt(struct strbuf *out, struct span span);
