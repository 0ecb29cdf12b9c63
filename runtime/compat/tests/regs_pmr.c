// SPDX-License-Identifier: GPL-2.0-only
#include <linux/ptrace.h>

const unsigned long size = sizeof(((struct pt_regs *)0)->pmr);
