// SPDX-License-Identifier: GPL-2.0-only
/* Where pmtap-run's output goes: to the user, or in frames to the pmtap that presents it. */
#pragma once

#include "loader/frames.h"
#include "loader/settings.h"

struct outlet {
    const struct run_settings *settings;
    int frames_fd;
    struct presenter presenter; /* without frames; with them, it only says where the command's output goes */
    struct strbuf text;         /* the script's output, until the next flush */
    struct error *failure;
};

MUST_CHECK struct error *outlet_open(struct outlet *outlet, const struct run_settings *settings);
MUST_CHECK struct error *outlet_close(struct outlet *outlet);
/* Nobody reads the output any more. */
bool outlet_is_closed(const struct outlet *outlet);

void outlet_flush(struct outlet *outlet);
void outlet_frame(struct outlet *outlet, enum run_frame kind, const char *bytes, size_t size);
void outlet_profile(struct outlet *outlet, const struct profile *profile, bool is_final);
/* A line for standard error, after the output that came before it. */
void outlet_message(struct outlet *outlet, const char *format, ...) PRINTF_LIKE(2, 3);
