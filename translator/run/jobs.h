// SPDX-License-Identifier: GPL-2.0-only
/* The shell commands that a script starts with system(). They run in the background. */
#pragma once

#include "run/command.h"

struct jobs {
    VEC(pid_t) running;
    struct command output; /* only its relays, which all of them share */
    int fds[2];            /* their standard output and error */
    sigset_t mask;
};

/* The arguments are those of command_fork. */
MUST_CHECK struct error *jobs_start(struct jobs *jobs, const struct run_settings *settings, int output_fd,
                                    const sigset_t *mask);
/* A command that cannot start gets a warning. */
void jobs_add(struct jobs *jobs, struct outlet *outlet, const char *command);
void jobs_reap(struct jobs *jobs);
/* Waits a little for those that still run, and then leaves them to themselves. */
void jobs_finish(struct jobs *jobs, struct outlet *outlet);
