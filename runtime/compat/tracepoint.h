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
