// SPDX-License-Identifier: GPL-2.0-only
/* The script's globals: their memory, and the locks that make a handler atomic over those it touches. */
#pragma once

#include "kernel/session.h"

/* Context: process. */
int pt_globals_create(void);
void pt_globals_destroy(void);

/* Context: any, with the CPU claimed. False, with nothing held, after a bounded wait. */
bool pt_globals_lock(const struct pt_handler *handler);
void pt_globals_unlock(const struct pt_handler *handler);
/* While their holder sleeps, others give up at once instead of spinning. */
void pt_globals_mark_asleep(const struct pt_handler *handler, bool asleep);
