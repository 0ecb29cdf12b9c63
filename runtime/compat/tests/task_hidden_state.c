// SPDX-License-Identifier: GPL-2.0-only
#include <linux/sched.h>

const unsigned long size = sizeof(((struct task_struct *)0)->__state);
