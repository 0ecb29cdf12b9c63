// SPDX-License-Identifier: GPL-2.0-only
/* Feeds the standard input to a script's input.char and input.line, through the procfs files of
 * tapsets/input.stp. */
#pragma once

#include "base/error.h"
#include "manifest/manifest.h"

#include <pthread.h>
#include <termios.h>

/* A zeroed one has not started. */
struct script_input {
    pthread_t thread;
    int characters, lines; /* the files; -1 for one that the script lacks */
    int ending;            /* an eventfd, which tells the thread to return */
    struct termios terminal;
    bool has_files, is_running, has_changed_terminal;
};

/* Once the probes fire. Does nothing for a script that has neither probe. */
MUST_CHECK struct error *script_input_start(struct script_input *input, const struct manifest *manifest,
                                            const char *module);
void script_input_stop(struct script_input *input);
