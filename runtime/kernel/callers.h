// SPDX-License-Identifier: GPL-2.0-only
/* The return addresses above a probed call, as they would be without probes. Context: any, with the CPU
 * claimed. */
#pragma once

#include "kernel/cpu.h"

struct pt_regs;

/* As after a tail call from a probed function. It is slow. */
bool pt_returns_to_probe(struct pt_cpu *cpu, unsigned long address);
/* At the entry of such a call. 0 if it cannot be found. */
unsigned long pt_caller_behind_probe(struct pt_cpu *cpu, struct pt_regs *registers);
/* Leaves them in the worker's `stack`, and returns how many. */
u32 pt_callers_at_return(struct pt_cpu *cpu, struct pt_regs *registers);
