// SPDX-License-Identifier: GPL-2.0-only
/* Walking the kernel's stack from saved registers. Context: any. */
#pragma once

#include <linux/ptrace.h>

/*
 * Stores the return addresses above the current task's code at `address`, and returns how many. Where a
 * return probe has replaced one, it is the original. `at_entry` says that the code is a function's first
 * instruction.
 */
unsigned int pt_arch_unwind(const struct pt_regs *registers, unsigned long address, bool at_entry,
                            unsigned long *callers, unsigned int room);

/*
 * The return address of the stopped function, which starts at `function`, if a walk by frame pointers has
 * skipped it and found `walked` first. Otherwise 0, or an address in that function.
 */
unsigned long pt_arch_skipped_caller(const struct pt_regs *registers, unsigned long function,
                                     unsigned long walked);

/* The register that holds the return address of a function without a frame; 0 if the CPU has none. */
unsigned long pt_arch_link_register(const struct pt_regs *registers);
/* Where the CPU has none, and the walk follows frame pointers: copies those of the stack's first words that
 * may be addresses of code. */
void pt_arch_stack_top(const struct pt_regs *registers, u64 *words, unsigned int count);
