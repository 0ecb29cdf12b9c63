// SPDX-License-Identifier: GPL-2.0-only
/* The formats in which a profile can be printed. */
#pragma once

#include "base/strbuf.h"
#include "report/grid.h"
#include "report/profile.h"

struct format {
    const char *name;
    void (*write)(const struct profile *profile, const struct view *view, struct strbuf *out);
    bool shares_output; /* with what the script and the command print */
    bool repeats;       /* several profiles can follow one another */
    bool shows_calls;   /* one by one, so the run must log them */
};

/* NULL gives the default format, and an unknown name NULL. */
const struct format *format_find(const char *name);

void write_table(const struct profile *profile, const struct view *view, struct strbuf *out);
void write_json(const struct profile *profile, const struct view *view, struct strbuf *out);
void write_csv(const struct profile *profile, const struct view *view, struct strbuf *out);
void write_folded(const struct profile *profile, const struct view *view, struct strbuf *out);
void write_html(const struct profile *profile, const struct view *view, struct strbuf *out);
void write_trace(const struct profile *profile, const struct view *view, struct strbuf *out);

/* The members "name", "module" and "key". */
void json_row_identity(struct strbuf *out, const struct profile_row *row);
/* The columns and notes of the table, which the page shows too. */
void table_fill(struct grid *grid, const struct profile *profile);
