// SPDX-License-Identifier: GPL-2.0-only
#include <linux/sched.h>

const size_t test = sizeof(((struct task_struct *)0)->__state);
