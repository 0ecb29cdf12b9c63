// SPDX-License-Identifier: GPL-2.0-only
/* Runs handlers: each under its locks and its budgets, with its errors and its output seen to. */
#pragma once

#include "kernel/cpu.h"
#include "kernel/site.h"

/* Context: any, with the worker's CPU claimed, and its context's site, registers and entry data set. */
void pt_run_dispatch(struct pt_worker *worker, const struct pt_dispatch *dispatch);
/* The `run` of a dispatch with several steps, or with a condition. */
void pt_run_each_step(struct pt_context *c);

/* Context: process. */
void pt_run_initialiser(void);
/* For `begin`, `end` and `error`, when no other probe can fire. Returns false after an error. */
bool pt_run_alone(struct pt_live_site *live, bool stops_at_exit);
/* For a site that may wait while other probes fire. `registers` may be null. */
void pt_run_in_process(struct pt_live_site *live, struct pt_regs *registers);
/* Context: process. For work that sends records while such a handler might. */
void pt_with_process_worker(void (*work)(void));
