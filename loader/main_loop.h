// SPDX-License-Identifier: GPL-2.0-only
/* The run itself: reads the rings until the module is done, and asks it to stop when something ends the run.
 */
#pragma once

#include "loader/command.h"
#include "loader/mappings.h"
#include "loader/records.h"
#include "loader/rings.h"

struct loop_inputs {
    int device;
    int signals; /* a signalfd for the signals that stop a run, and SIGCHLD */
    int target;  /* a pidfd for -x, or -1 */
    double seconds;
    const struct manifest *manifest;
    const char *module; /* the name that it is loaded under */
    struct rings *rings;
    struct record_reader *reader;
    struct command *command;
    struct mapping_watch mappings;
    bool interrupted; /* set when a signal ended the run */
};

MUST_CHECK struct error *main_loop_run(struct loop_inputs *inputs);
