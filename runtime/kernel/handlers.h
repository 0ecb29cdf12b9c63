// SPDX-License-Identifier: GPL-2.0-only
/* Runs handlers: each under its locks and its budgets, with its errors and its output seen to. */
#pragma once

#include "kernel/cpu.h"
#include "kernel/site.h"

struct pt_regs;

/* Context: any, with the worker's CPU claimed. `entry_data` is null outside an entry and return pair. */
void pt_run_steps(struct pt_worker *worker, struct pt_live_site *live, const struct pt_step *steps, u32 count,
                  struct pt_regs *registers, char *entry_data);

/* Context: process. */
void pt_run_initialiser(void);
/* For `begin`, `end` and `error`, when no other probe can fire. Returns false after an error. */
bool pt_run_alone(struct pt_live_site *live, bool stops_at_exit);
/* For a site that may wait while other probes fire. */
void pt_run_in_process(struct pt_live_site *live);
