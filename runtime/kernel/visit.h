// SPDX-License-Identifier: GPL-2.0-only
/* Runs a function on a CPU, without waiting for ever behind a task that never gives that CPU up. Context:
 * process. */
#pragma once

#include <linux/types.h>

/*
 * One at a time, with the CPU held online. False if the function made no progress for too long. Then it has
 * either not run, or has been moved to another CPU to finish, where pt_visit_goes_on() tells it so.
 */
bool pt_visit(u32 cpu, void (*function)(void *data), void *data);
/* The function calls this often, as its sign of progress. */
bool pt_visit_goes_on(void);
