// SPDX-License-Identifier: GPL-2.0-only
/* pmtap-run's command line, and what follows from it. */
#pragma once

#include "options/options.h"

struct run_settings {
    struct options options; /* `trailing` is the command, and ends with NULL */
    const char *module;
    bool in_guest;          /* one of pmtap's own, whose CPUs are emulated */
    string_vec assignments; /* each NAME=VALUE */
    double seconds;         /* 0 for no limit */
    unsigned calls_to_keep; /* the first ones, one by one */
};

/* `words` is as for options_parse(). Fails only for a mistake in the command line. */
MUST_CHECK struct error *run_settings_parse(char *const words[], struct run_settings *settings);
void run_settings_print_help(void);
