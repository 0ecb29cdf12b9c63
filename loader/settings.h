// SPDX-License-Identifier: GPL-2.0-only
/* pmtap-run's command line. */
#pragma once

#include "abi/wire.h"
#include "base/error.h"
#include "base/vec.h"
#include "results/presenter.h"

struct run_settings {
    const char *module;
    const char *shell_command;       /* -c */
    char **command;                  /* after "--"; NULL if there is none */
    string_vec assignments;          /* each NAME=VALUE; on the heap */
    unsigned pid;                    /* -x */
    double seconds;                  /* -T; 0 for no limit */
    unsigned buffer_mb;              /* -s */
    unsigned calls_to_log;           /* by the module */
    unsigned calls_to_keep, slowest; /* of those: the first, and the most costly */
    bool as_caller;
    const char *attach;
    bool raw, with_interrupts, with_tracers, verbose, help, version;
    struct presentation presentation;

    /* For pmtap. */
    int frames_fd; /* -1 without it */
    bool relay_command, emulated, hides_notes;
    unsigned own_pids[PT_MAX_OWN_PIDS];
    unsigned own_pid_count;
};

/* Fails only for a mistake in the command line. */
MUST_CHECK struct error *run_settings_parse(int argc, char **argv, struct run_settings *settings);
void run_settings_print_help(void);
