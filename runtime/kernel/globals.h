// SPDX-License-Identifier: GPL-2.0-only
/* The memory of the script's globals, and their locks. pt_lock, in abi/script.h, takes those. */
#pragma once

#include "kernel/cpu.h"

/* Context: process. */
int pt_globals_create(void);

/* Context: the handler's own, while it holds its locks. */
void pt_globals_unlock(struct pt_context *c);
/* Others then give up at once, rather than wait for a handler that waits for the reader of its output. */
void pt_globals_mark_asleep(const struct pt_context *c, bool asleep);
