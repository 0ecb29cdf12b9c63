// SPDX-License-Identifier: GPL-2.0-only
/* The traced command. It is forked early, so that its pid is known, and held until the probes are live. */
#pragma once

#include "loader/relay.h"

#include <signal.h>
#include <sys/types.h>

struct command {
    pid_t pid; /* 0 when there is none, or no more */
    struct relay relay;
    int gate; /* a byte written here lets it start */
    bool released;
    int status; /* as from wait, once it has ended by itself */
};

/* `mask` is the signal mask that it should run with. */
MUST_CHECK struct error *command_fork(struct command *command, const struct output *output,
                                      const sigset_t *mask);
void command_release(struct command *command);
/* True once, when it has ended. */
bool command_reap(struct command *command);
/* Ends it if it is still there, which is then no failure of its own. */
void command_end(struct command *command);
/* How it failed, or NULL. */
MUST_CHECK struct error *command_failure(const struct command *command);
