// SPDX-License-Identifier: GPL-2.0-only
/* A program's stack, by the rules of abi/programs.h. It needs no frame pointers. Context: that of the worker.
 */
#pragma once

#include "kernel/cpu.h"

struct pt_regs;

/* Leaves at most so many levels in the worker's `user_stack`, and returns how many. */
u32 pt_user_stack_walk(struct pt_worker *worker, struct pt_regs *registers, u32 most);
