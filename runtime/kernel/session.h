// SPDX-License-Identifier: GPL-2.0-only
/* The one run that a module makes: its settings, its switch and its first error. */
#pragma once

#include "abi/script.h"
#include "abi/wire.h"

#include <linux/types.h>
#include <linux/wait.h>

/* Fixed from CONFIGURE on, with its pids as the kernel numbers them. */
extern struct pt_config pt_config;

#define EACH_ENCODING(encoding, counter)                                                       \
    for (const struct pt_encoding *encoding = pt_config.encodings + (counter)->first_encoding; \
         encoding < pt_config.encodings + (counter)->first_encoding + (counter)->encoding_count; encoding++)

/* Everything is attached while this is off, and handlers run only while it is on. */
extern bool pt_running;
/* Woken when the run ends, a ring has news or room, or process context has work. */
extern struct wait_queue_head pt_news;

/* Context: any. */

/* Whether calls need more than their cost: see kernel/details.h. */
static inline bool pt_has_details(void)
{
    return pt_config.split || pt_config.slowest || *pt_config.cgroup;
}

void pt_session_announce(void);
void pt_session_stop(void);
bool pt_session_stopped(void);
void pt_session_fail(const struct pt_context *c);
/* Ends the run for a guard's reason. Unlike after an error, the `end` probes run. */
void pt_session_halt(const char *reason);
/* For each hit or handler that is skipped. */
void pt_session_count_skip(void);

/* The task that attaches probes to a module as it arrives, which is not another tracer at work. */
extern struct task_struct *pt_attaching_task;

/* Context: process. */
void pt_session_start(void);
/* The error that ended the run, once; null if there is none. The next error is then kept in its turn. */
const char *pt_session_take_error(u32 *where);
/* Null if no guard ended the run. */
const char *pt_session_halt_reason(void);
void pt_session_end(void);

/* Around each step of the start that can fail, so that a test can make it: see pt_config.failing_step. */
#define PT_FALLIBLE(step) (pt_session_fails_here() ? -ENOMEM : (step))
bool pt_session_fails_here(void);
