// SPDX-License-Identifier: GPL-2.0-only
/* The formats in which a result can be printed. */
#pragma once

#include "base/strbuf.h"
#include "results/samples.h"
#include "results/sections.h"
#include "results/stall.h"

struct format {
    const char *name;
    void (*write)(const struct profile *profile, const struct view *view, struct strbuf *out);
    /* Both are NULL in a format that is about single calls. */
    void (*write_samples)(const struct samples *samples, const struct view *view, struct strbuf *out);
    void (*write_stall)(const struct stall *stall, const struct view *view, struct strbuf *out);
    bool shares_output; /* with what the script and the command print */
    bool repeats;       /* several profiles can follow one another */
    bool shows_calls;   /* one by one, so the run must log them */
};

/* NULL gives the default format, and an unknown name NULL. */
const struct format *format_find(const char *name);
/* Visits every format, starting from NULL. */
const struct format *format_next(const struct format *previous);

#define DECLARE_WRITERS(format)                                                                              \
    void write_##format(const struct profile *profile, const struct view *view, struct strbuf *out);         \
    void write_samples_##format(const struct samples *samples, const struct view *view, struct strbuf *out); \
    void write_stall_##format(const struct stall *stall, const struct view *view, struct strbuf *out)

DECLARE_WRITERS(table);
DECLARE_WRITERS(json);
DECLARE_WRITERS(csv);
DECLARE_WRITERS(folded);
DECLARE_WRITERS(html);
void write_trace(const struct profile *profile, const struct view *view, struct strbuf *out);

/* Opens the object, and writes the members that every document has. */
void json_start_document(struct strbuf *out, const char *format, unsigned version, struct run_facts facts);
/* The members "name", "module" and "key". */
void json_row_identity(struct strbuf *out, const struct profile_row *row);

/* The columns and notes of the tables, which the page shows too. */
void table_fill(struct grid *grid, const struct profile *profile);
void slowest_fill(struct sections *sections, const struct profile *profile);
void samples_fill(struct sections *sections, const struct samples *samples, bool with_code);
void stall_fill(struct sections *sections, const struct stall *stall);
void note_emulation(struct grid *grid, const struct machine_facts *machine);
