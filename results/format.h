// SPDX-License-Identifier: GPL-2.0-only
/* The formats in which a result can be printed. */
#pragma once

#include "base/strbuf.h"
#include "results/samples.h"
#include "results/sections.h"
#include "results/stall.h"

enum result_kind {
    RESULT_PROFILE,
    RESULT_SAMPLES,
    RESULT_STALL,
};

struct format {
    const char *name;
    void (*write)(const struct profile *profile, const struct view *view, struct strbuf *out);
    /* These two are NULL in a format that cannot show such a result. */
    void (*write_samples)(const struct samples *samples, const struct view *view, struct strbuf *out);
    void (*write_stall)(const struct stall *stall, const struct view *view, struct strbuf *out);
    bool shares_output;     /* with what the script and the command print */
    bool repeats;           /* several profiles can follow one another */
    bool repeats_intervals; /* only those of --interval can */
    bool accumulates;       /* each has the whole run so far, and replaces the last in a file */
    bool selects_rows;      /* it obeys --sort, --top and --min-share */
    bool is_binary;
    bool shows_calls; /* one by one, so the run must log them */
};

/* NULL gives the default format, and an unknown name NULL. */
const struct format *format_find(const char *name);
/* Visits every format, starting from NULL. */
const struct format *format_next(const struct format *previous);
bool format_can_show(const struct format *format, enum result_kind kind);
/* Appends the names of those that can show that kind, as "a, b or c". All can show a profile. */
void format_write_names(struct strbuf *out, enum result_kind kind);

#define CALL_FORMAT(name, ...) \
    void write_##name(const struct profile *profile, const struct view *view, struct strbuf *out);
#define COST_FORMAT(name, ...) \
    CALL_FORMAT(name)          \
    void write_samples_##name(const struct samples *samples, const struct view *view, struct strbuf *out);
#define FORMAT(name, ...) \
    COST_FORMAT(name)     \
    void write_stall_##name(const struct stall *stall, const struct view *view, struct strbuf *out);
#include "results/format_table.h"
#undef FORMAT
#undef COST_FORMAT
#undef CALL_FORMAT

/* Opens the object, and writes the members that every document has. */
void json_start_document(struct strbuf *out, const char *format, unsigned version, struct run_facts facts);
/* The members "machine" and "command". */
void json_machine(struct strbuf *out, const struct machine_facts *machine);
/* Nothing for the whole run. */
void json_interval(struct strbuf *out, const struct interval *interval);
/* The members "name", "module" and "key". */
void json_row_identity(struct strbuf *out, const struct profile_row *row);

/* The columns and notes of the tables, which the page shows too. */
void table_fill(struct grid *grid, const struct profile *profile);
void tree_fill(struct section *section, const struct profile *profile);
void slowest_fill(struct sections *sections, const struct profile *profile);
void samples_fill(struct sections *sections, const struct samples *samples, bool with_code);
void stall_fill(struct sections *sections, const struct stall *stall);
/* In a run with intervals, says before the title which part of it this is. */
void title_interval(struct section *section, const struct interval *interval);
void note_emulation(struct grid *grid, const struct machine_facts *machine);
