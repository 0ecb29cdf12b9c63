// SPDX-License-Identifier: GPL-2.0-only
#include <linux/ftrace.h>

void (*const test)(unsigned long address, unsigned long caller, struct ftrace_ops *ops,
                   struct ftrace_regs *registers) = (ftrace_func_t)NULL;
