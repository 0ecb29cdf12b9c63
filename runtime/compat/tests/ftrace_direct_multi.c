// SPDX-License-Identifier: GPL-2.0-only
#include <linux/ftrace.h>

int (*const test)(struct ftrace_ops *ops, unsigned long address) = register_ftrace_direct_multi;
