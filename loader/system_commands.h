// SPDX-License-Identifier: GPL-2.0-only
/* The shell commands that a script starts with system(). They run in the background. */
#pragma once

#include "loader/relay.h"

#include <signal.h>

struct jobs {
    VEC(pid_t) running;
    struct relay relay; /* which all of them share */
    sigset_t mask;
};

/* `mask` is the signal mask that they should run with. */
MUST_CHECK struct error *jobs_start(struct jobs *jobs, const struct outlet *outlet, const sigset_t *mask);
/* A command that cannot start gets a warning. */
void jobs_add(struct jobs *jobs, struct outlet *outlet, const char *command);
void jobs_reap(struct jobs *jobs);
/* Waits a little for those that still run, and then leaves them to themselves. */
void jobs_finish(struct jobs *jobs, struct outlet *outlet);
