// SPDX-License-Identifier: GPL-2.0-only
/* Sends a run's output and results where the user asked for them. */
#pragma once

#include "base/error.h"
#include "results/format.h"
#include "results/rotation.h"

struct presentation {
    const char *format, *output, *save; /* each may be NULL */
    bool tree, has_intervals;
    enum result_kind kind;
    struct selection selection;
    struct rotation rotation;
};

struct presenter {
    const struct format *format;
    struct view view;
    const char *name, *save;
    struct rotation rotation;
    int fd;                /* -1 where each result replaces the file */
    struct error *failure; /* the first */
    bool closed;           /* the output cannot be written, so the run may as well end */
};

/* Fails now, before any work is done, if a file cannot be written. */
MUST_CHECK struct error *presenter_open(struct presenter *presenter, const struct presentation *presentation);
/* Returns the first failure to write, if any. */
MUST_CHECK struct error *presenter_close(struct presenter *presenter);

void presenter_script_output(struct presenter *presenter, const char *bytes, size_t size);
/* For switch_file(). It does nothing unless the script's output goes to a plain file. */
void presenter_switch_file(struct presenter *presenter);
/* Where the traced command's standard output belongs: 1 or 2. */
int presenter_command_fd(const struct presenter *presenter);
/* The profile so far, for measure_print(), or one interval of --interval. */
void presenter_interval(struct presenter *presenter, const struct profile *profile);
/* Saves it, prints it, and tells of its losses. */
void presenter_result(struct presenter *presenter, const struct profile *profile);
void presenter_samples(struct presenter *presenter, const struct samples *samples);
void presenter_stall(struct presenter *presenter, const struct stall *stall);
