// SPDX-License-Identifier: GPL-2.0-only
/* The shell commands that a script starts with system(). They run in the background. */
#pragma once

#include "loader/relay.h"

#include <signal.h>

struct system_commands {
    VEC(pid_t) running;
    struct relay relay; /* which all of them share */
    sigset_t mask;
};

/* `mask` is the signal mask that they should run with. */
MUST_CHECK struct error *system_commands_start(struct system_commands *commands, const struct output *output,
                                               const sigset_t *mask);
/* A command that cannot start gets a warning. */
void system_commands_add(struct system_commands *commands, struct output *output, const char *command);
void system_commands_reap(struct system_commands *commands);
/* Waits a little for those that still run, and then leaves them to themselves. */
void system_commands_finish(struct system_commands *commands, struct output *output);
