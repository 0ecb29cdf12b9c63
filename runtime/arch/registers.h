// SPDX-License-Identifier: GPL-2.0-only
/* The saved registers of a probe. Context: any. */
#pragma once

#include <linux/ptrace.h>

/* Where struct pt_regs has it, in words; or -1. */
int pt_arch_register_slot(const char *name, bool *is_low_half);
/* At a function's entry, where the argument is, from 0: among the saved registers, or on the stack. */
unsigned long pt_arch_argument_address(struct pt_regs *registers, unsigned int index);
/* At a system call's entry, in the task's own registers. `index` is from 0 to 5. */
void pt_arch_set_syscall_argument(struct pt_regs *registers, unsigned int index, unsigned long value);
