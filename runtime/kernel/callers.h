// SPDX-License-Identifier: GPL-2.0-only
/* The return addresses above a probed call, as they would be without probes. Context: any, with the CPU
 * claimed. */
#pragma once

#include "kernel/kallsyms.h"

struct pt_regs;

/* As after a tail call from a probed function. It is slow. */
bool pt_returns_to_probe(struct pt_cpu *cpu, unsigned long address);
/* At the entry of such a call. 0 if it cannot be found. */
unsigned long pt_caller_behind_probe(struct pt_cpu *cpu, struct pt_regs *registers);
/* Leaves them in the worker's `stack`, and returns how many. */
u32 pt_callers_at_return(struct pt_cpu *cpu, struct pt_regs *registers);
/* The function that holds a return address, or a caller in a program. */
bool pt_caller_lookup(struct pt_worker *worker, unsigned long caller, struct pt_found_symbol *found);

/* For a probe that has a program's registers. Null in a run without the extras, which has none. */
extern const struct pt_program_callers {
    unsigned long (*at_entry)(struct pt_cpu *cpu, struct pt_regs *registers);
    u32 (*at_return)(struct pt_worker *worker, struct pt_regs *registers);
    bool (*lookup)(unsigned long caller, struct pt_found_symbol *found);
} * pt_program_callers;

/* In program_callers.c. Context: process. */
void pt_program_callers_install(void);
