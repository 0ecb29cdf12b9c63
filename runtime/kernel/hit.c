// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/hit.h"

#include "kernel/handlers.h"

noinline struct pt_trap_sum *pt_trap_sum_start(struct pt_cpu *cpu, struct pt_trap *base)
{
    /* The account still needs that of the hit before. */
    struct pt_trap_sum *sum = &cpu->sums[cpu->account.trap == &cpu->sums[0].trap];

    if (base == &sum->trap)
        return sum;
    sum->base = base;
    sum->is_sound = true;
    sum->trap.is_known = base->is_known;
    for (u32 i = 0; i < pt_config.call_counters; i++)
        sum->trap.columns[i] = base->columns[i];
    return sum;
}

noinline void pt_trap_sum_add(struct pt_trap_sum *sum, const struct pt_trap *extra, u32 times_before,
                              u32 times_after)
{
    if (!times_before && !times_after)
        return;
    sum->is_sound &= extra->is_known;
    sum->trap.is_known &= extra->is_known;
    for (u32 i = 0; i < pt_config.call_counters; i++) {
        sum->trap.columns[i].before += times_before * extra->columns[i].before;
        sum->trap.columns[i].after += times_after * extra->columns[i].after;
    }
}

void pt_hit_run_armed(struct pt_cpu *cpu, const struct pt_live_site *live, const struct pt_dispatch *dispatch,
                      struct pt_regs *registers)
{
    cpu->worker.context.site = live->site;
    cpu->worker.context.registers = registers;
    pt_run_dispatch(&cpu->worker, dispatch);
}

void pt_hit_run(struct pt_cpu *cpu, const struct pt_live_site *live, const struct pt_dispatch *dispatch,
                struct pt_regs *registers)
{
    if (pt_site_is_armed(live))
        pt_hit_run_armed(cpu, live, dispatch, registers);
}

noinline void pt_hit_count_reentry(struct pt_live_site *live)
{
    /* No root is open inside a handler. */
    if (!pt_site_is_armed(live) || live->is_only_in_graph)
        return;
    atomic64_inc(&live->reentries);
    pt_session_count_skip();
}

PT_FLATTEN void pt_fire(struct pt_live_site *live, struct pt_regs *registers)
{
    const int preempt = preempt_count();
    struct pt_hit hit;

    if (!pt_hit_begin(&hit)) {
        pt_hit_count_reentry(live);
        return;
    }
    hit.cpu->preempt = preempt;
    pt_hit_advance(hit.cpu, &pt_no_trap);
    pt_hit_run(hit.cpu, live, &live->in, registers);
    pt_hit_end(&hit);
}

void pt_fire_uncalibrated(struct pt_live_site *live, struct pt_regs *registers, const s64 *arguments)
{
    const int preempt = preempt_count();
    struct pt_hit hit;

    if (!pt_hit_begin(&hit)) {
        pt_hit_count_reentry(live);
        return;
    }
    hit.cpu->preempt = preempt;
    hit.cpu->worker.context.arguments = arguments;
    pt_spoil_step();
    pt_hit_advance(hit.cpu, &pt_no_trap);
    pt_hit_run(hit.cpu, live, &live->in, registers);
    pt_hit_end(&hit);
}
