// SPDX-License-Identifier: GPL-2.0-only
#include <trace/events/sched.h>

void (*const test)(void (*callback)(void *data, bool preempt, struct task_struct *prev,
                                    struct task_struct *next,
                                    unsigned int state)) = check_trace_callback_type_sched_switch;
