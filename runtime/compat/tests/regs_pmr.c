// SPDX-License-Identifier: GPL-2.0-only
#include <linux/ptrace.h>

const size_t test = sizeof(((struct pt_regs *)0)->pmr);
