// SPDX-License-Identifier: GPL-2.0-only
/* One trap at a breakpoint. It may close calls and open others, with nothing of the program's between them.
 */
#pragma once

#include "providers/process/process.h"

#ifdef CONFIG_UPROBES

struct pt_user_hit {
    struct pt_cpu *cpu;
    const struct pt_breakpoint *breakpoint;
    struct pt_regs *registers;
    u32 spoilt; /* the counters for which the kernel's way from here is not the calibrated one */
    bool has_stepped, has_closed_at_return;
    bool starts_afresh; /* a call has opened or the account has resumed, so no earlier switch is the call's */
};

/* The trap that ends the next step. That is the way here for the first step, and a later one is empty. */
static inline struct pt_trap *pt_user_hit_trap(struct pt_user_hit *hit)
{
    struct pt_cpu *cpu = hit->cpu;
    struct pt_account *account = &cpu->account;
    const bool is_first = !hit->has_stepped;
    struct pt_trap_sum *sum;

    hit->has_stepped = true;
    if (!account->watching)
        return NULL;
    sum = pt_trap_sum_start(cpu, &pt_user_traps.blank);
    if (is_first) {
        pt_search_cost_take(cpu, hit->breakpoint, sum);
        return &sum->trap;
    }
    pt_counters_read(cpu, &account->end);
    pt_counters_read(cpu, &account->begin);
    account->trap = &pt_user_traps.blank;
    for (u32 i = 0; i < pt_config.call_counters; i++)
        sum->trap.columns[i].before = account->begin.values[i] - account->end.values[i];
    return &sum->trap;
}

static inline void pt_user_hit_step(struct pt_user_hit *hit)
{
    pt_hit_advance(hit->cpu, pt_user_hit_trap(hit) ?: &pt_user_traps.blank);
}

/* Before anything that needs the account to be up to date. */
static inline void pt_user_hit_arrive(struct pt_user_hit *hit)
{
    if (!hit->has_stepped)
        pt_user_hit_step(hit);
}

static inline void pt_set_user_context(struct pt_cpu *cpu, const struct pt_process_probe *probe,
                                       unsigned long address)
{
    const struct pt_process_site *site = probe->live->site->process;

    cpu->preempt = 0;
    cpu->worker.program_bias = site ? address - site->address : 0;
}

#endif
