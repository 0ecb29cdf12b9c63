// SPDX-License-Identifier: GPL-2.0-only
#include <trace/events/sched.h>

typedef void callback(void *data, bool preempt, struct task_struct *prev, struct task_struct *next,
                      unsigned int state);

void (*const checks)(callback *callback) = check_trace_callback_type_sched_switch;
