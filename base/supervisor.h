// SPDX-License-Identifier: GPL-2.0-only
/*
 * The kernel can end a child along with its parent, but not the programs that the child started, such as
 * make's compilers. A supervisor stands between parent and child, and ends them all when the parent dies. It
 * has the parent's descriptors, so a lock that the parent held lasts until the last of them is gone.
 */
#pragma once

#include <signal.h>
#include <sys/types.h>

/* The signal that has a supervisor do as if its parent had died. */
#define SUPERVISOR_CANCEL SIGRTMIN

/*
 * Call this in a new child of `parent`. It forks again, and returns the supervisor's id in the new process,
 * or -1 with errno set. The caller's process becomes the supervisor: it closes `unwanted`, and ends as its
 * child ends.
 */
pid_t supervisor_fork(pid_t parent, int unwanted);
