// SPDX-License-Identifier: GPL-2.0-only
/*
 * Other tracers' probes, one kind in each file. Each `follow` brings our own beside them up to date, or
 * gives -E2BIG or another error. `stop` removes ours. Context: process, one at a time.
 */
#pragma once

#include <linux/types.h>

/* More of one kind than this are not followed. */
#define PT_MAX_FOLLOWED 1024

int pt_other_kprobes_start(void);
int pt_other_kprobes_follow(void);
bool pt_other_kprobes_exist(void);
void pt_other_kprobes_stop(void);

int pt_other_ftrace_follow(void);
bool pt_other_ftrace_is_followed(void);
/* Whether a function that is followed has lost its hook. If so, `follow` is due. */
bool pt_other_ftrace_has_left(void);
void pt_other_ftrace_stop(void);

int pt_other_callbacks_start(void);
int pt_other_callbacks_follow(void);
void pt_other_callbacks_stop(void);
