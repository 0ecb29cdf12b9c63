// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <linux/tracepoint.h>

/* Linux 6.16 has DECLARE_TRACE add "_tp" to the name, and gives its old meaning to this macro. */
#ifndef HAVE_DECLARE_TRACE_EVENT
#define DECLARE_TRACE_EVENT(name, proto, args) DECLARE_TRACE(name, PARAMS(proto), PARAMS(args))
#endif

/* Linux 6.16 adds an argument to sched_process_exit, and with kCFI a callback's type must be exact. */
#ifdef HAVE_EXIT_TELLS_GROUP_DEAD
#define PT_EXIT_PARAMETERS struct task_struct *task, bool group_dead
#else
#define PT_EXIT_PARAMETERS struct task_struct *task
#endif

/* Linux 5.18 adds the state of the task that leaves to sched_switch. */
#ifdef HAVE_SWITCH_TELLS_STATE
#define PT_SWITCH_PARAMETERS \
    bool preempt, struct task_struct *prev, struct task_struct *next, unsigned int prev_state
#define PT_SWITCH_ARGUMENTS preempt, prev, next, prev_state
#define PT_SWITCH_STATE prev_state
#else
#define PT_SWITCH_PARAMETERS bool preempt, struct task_struct *prev, struct task_struct *next
#define PT_SWITCH_ARGUMENTS preempt, prev, next
/* Linux 5.14, "sched: Change task_struct::state". */
#ifdef HAVE_TASK_HIDDEN_STATE
#define PT_SWITCH_STATE READ_ONCE(prev->__state)
#else
#define PT_SWITCH_STATE READ_ONCE(prev->state)
#endif
#endif
