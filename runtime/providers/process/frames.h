// SPDX-License-Identifier: GPL-2.0-only
/* A task's open calls in its program. Context: a hit of a uprobe. */
#pragma once

#include "providers/process/process.h"

#ifdef CONFIG_UPROBES

/* A bit for each counter that counts the kernel's work too. */
extern u32 pt_kernel_mode_counters;

/* After pt_hit_advance. Returns the counters for which the kernel's way from here is not the calibrated one.
 */
u64 pt_user_call_enter(struct pt_cpu *cpu, const struct pt_process_probe *probe, struct pt_regs *registers,
                       unsigned long trampoline);
/* In place of pt_hit_advance. */
void pt_user_call_leave(struct pt_cpu *cpu, const struct pt_process_probe *probe, unsigned long function,
                        struct pt_regs *registers);
/* For all of them, whose return addresses the caller puts back. */
void pt_user_calls_abandon(struct pt_cpu *cpu);

static inline void pt_set_user_context(struct pt_cpu *cpu, const struct pt_process_probe *probe,
                                       unsigned long address)
{
    const struct pt_process_site *site = probe->live->site->process;

    cpu->preempt = 0;
    cpu->worker.program_bias = site ? address - site->address : 0;
}

/* False if the hit before was an interrupt's, a context switch's or a kernel probe's. */
static inline bool pt_follows_user_hit(const struct pt_cpu *cpu)
{
    return (unsigned long)cpu->account.trap - (unsigned long)&pt_user_traps < sizeof(pt_user_traps);
}

/* For a hit that follows another with nothing of the program's between them. */
static inline const struct pt_trap *pt_trap_since_hit(struct pt_cpu *cpu, struct pt_trap *base)
{
    const struct pt_account *account = &cpu->account;
    struct pt_trap_sum *sum = pt_trap_sum_start(cpu, base);

    for (u32 i = 0; i < pt_config.call_counters; i++)
        sum->trap.columns[i].before =
            account->begin.values[i] - account->end.values[i] - account->trap->columns[i].after;
    return &sum->trap;
}

static inline void pt_stay_in_trap(struct pt_cpu *cpu)
{
    pt_user_traps.between_hits.is_known = true;
    cpu->account.trap = &pt_user_traps.between_hits;
}

#endif
