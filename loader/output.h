// SPDX-License-Identifier: GPL-2.0-only
/* Where pmtap-run's output goes: to the user, or in frames to the pmtap that presents it. */
#pragma once

#include "abi/wire.h"
#include "loader/frames.h"
#include "loader/settings.h"
#include "results/presenter.h"

struct output {
    const struct run_settings *settings;
    int frames_fd;
    struct presenter presenter; /* without frames; with them, it only says where the command's output goes */
    struct strbuf text;         /* the script's output, until the next flush */
    struct strbuf records;      /* for pmtap, likewise */
    struct error *failure;
};

MUST_CHECK struct error *output_open(struct output *output, const struct run_settings *settings);
MUST_CHECK struct error *output_close(struct output *output);
/* Nobody reads the output any more. */
bool output_is_closed(const struct output *output);

void output_flush(struct output *output);
void output_switch_file(struct output *output);
void output_frame(struct output *output, enum run_frame kind, const char *bytes, size_t size);
/* For pmtap, so only with frames. */
void output_record(struct output *output, const struct pt_record *record, const char *payload);
void output_profile(struct output *output, const struct profile *profile, bool is_final);
/* A line for standard error, after the output that came before it. */
void output_message(struct output *output, const char *format, ...) PRINTF_LIKE(2, 3);
