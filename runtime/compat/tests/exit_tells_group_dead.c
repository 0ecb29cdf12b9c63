// SPDX-License-Identifier: GPL-2.0-only
#include <trace/events/sched.h>

void (*const test)(void (*callback)(void *data, struct task_struct *task,
                                    bool group_dead)) = check_trace_callback_type_sched_process_exit;
