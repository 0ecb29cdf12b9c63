// SPDX-License-Identifier: GPL-2.0-only
#include <linux/ftrace.h>

void test(unsigned long address, unsigned long caller, struct ftrace_ops *ops, struct ftrace_regs *registers);

const struct ftrace_ops ops = {.func = test};
