// SPDX-License-Identifier: GPL-2.0-only
#include <linux/ftrace.h>

int (*const test)(struct ftrace_ops *ops, unsigned long *addresses, unsigned int count, int removes,
                  int resets) = ftrace_set_filter_ips;
