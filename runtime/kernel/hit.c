// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/hit.h"

#include "kernel/handlers.h"
#include "kernel/profile.h"

#include <linux/preempt.h>

/* The kernel's own count knows of an interrupt before its hooks announce it, and of NMIs, which have none. */
static void find_level(struct pt_cpu *cpu, int preempt)
{
    if (likely(!(preempt & (NMI_MASK | HARDIRQ_MASK | SOFTIRQ_OFFSET))))
        return;

    bool soft = (preempt & SOFTIRQ_OFFSET) && !IS_ENABLED(CONFIG_PREEMPT_RT);
    enum pt_level_kind kind = preempt & NMI_MASK       ? PT_NMI
                              : preempt & HARDIRQ_MASK ? PT_HARD_INTERRUPT
                              : soft                   ? PT_SOFT_INTERRUPT
                                                       : PT_TASK;

    if (kind > cpu->account.top->kind && pt_config.call_counters)
        pt_account_raise(&cpu->account, kind, &cpu->begin);
}

noinline void pt_hit_count_reentry(struct pt_live_site *live)
{
    if (!READ_ONCE(*live->armed))
        return;
    atomic64_inc(&live->reentries);
    pt_session_count_skip();
}

PT_FLATTEN void pt_hit_single(struct pt_cpu *cpu, struct pt_live_site *live, struct pt_regs *registers,
                              int preempt, const struct pt_trap_cost *trap)
{
    find_level(cpu, preempt);
    pt_run_steps(&cpu->worker, live, live->site->steps, live->site->step_count, registers, NULL);
    if (trap && cpu->account.watching)
        pt_account_charge(&cpu->account, trap, live->lookup_steps, false);
}

PT_FLATTEN void pt_fire(struct pt_live_site *live, struct pt_regs *registers)
{
    int preempt = preempt_count();
    struct pt_hit hit;

    if (!pt_hit_begin(&hit)) {
        pt_hit_count_reentry(live);
        return;
    }
    pt_hit_single(hit.cpu, live, registers, preempt, NULL);
    pt_hit_end(&hit);
}

static char *entry_data_of(struct pt_pair *pair)
{
    return (char *)(pair + 1);
}

static struct pt_call *call_of(const struct pt_live_site *live, struct pt_pair *pair)
{
    return (struct pt_call *)(entry_data_of(pair) + live->site->entry_data_size);
}

size_t pt_pair_size(const struct pt_live_site *live)
{
    size_t call_size = live->measures || live->always_opens ? pt_call_size(pt_config.call_counters) : 0;

    return sizeof(struct pt_pair) + live->site->entry_data_size + call_size;
}

PT_FLATTEN bool pt_hit_entry(struct pt_cpu *cpu, struct pt_live_site *live, struct pt_regs *registers,
                             int preempt, struct pt_pair *pair)
{
    const struct pt_site *site = live->site;
    struct pt_worker *worker = &cpu->worker;
    struct pt_call *call = call_of(live, pair);

    if (likely(READ_ONCE(*live->armed))) {
        find_level(cpu, preempt);
        worker->site = live->index;
        worker->row = PT_NO_ROW;
        pt_run_steps(worker, live, site->steps, site->step_count, registers, entry_data_of(pair));
        worker->site = PT_NO_ROW;

        pair->opened = worker->row != PT_NO_ROW && pt_profile_open(cpu, call, worker->row);
        if (!pair->opened && live->always_opens)
            pair->opened = pt_call_open(&cpu->account, call, PT_NO_ROW, PT_NO_PATH);
        if (pair->opened)
            cpu->call = call;
        if (pair->opened || site->return_step_count)
            return true;
    }
    if (cpu->account.watching)
        pt_account_charge(&cpu->account, &cpu->traps[pair->mechanism][PT_TRAP_CANCELLED], live->lookup_steps,
                          false);
    return false;
}

/* False when the call's ledger is gone, so that nothing is known of its cost. */
static bool close_call(struct pt_cpu *cpu, struct pt_live_site *live, const struct pt_call *call,
                       const struct pt_trap_cost *trap)
{
    bool closed = pt_call_close(&cpu->account, call, &cpu->begin, trap, &cpu->cost);

    if (call->row != PT_NO_ROW)
        pt_profile_close(cpu, call, closed ? &cpu->cost : NULL);
    cpu->worker.losses[PT_LOSS_MISSED_RETURNS] += !closed && call->row != PT_NO_ROW;
    return closed;
}

PT_FLATTEN void pt_hit_return(struct pt_cpu *cpu, struct pt_live_site *live, struct pt_regs *registers,
                              struct pt_pair *pair)
{
    const struct pt_site *site = live->site;
    const struct pt_trap_cost *trap =
        &cpu->traps[pair->mechanism][pair->is_tail_call ? PT_TRAP_TAIL : PT_TRAP_PAIR];

    if (pair->opened && close_call(cpu, live, call_of(live, pair), trap))
        cpu->worker.cost = &cpu->cost;
    if (site->return_step_count)
        pt_run_steps(&cpu->worker, live, site->return_steps, site->return_step_count, registers,
                     entry_data_of(pair));
    cpu->worker.cost = NULL;
    if (cpu->account.watching)
        pt_account_charge(&cpu->account, trap, live->lookup_steps, pair->is_tail_call);
}

static const struct pt_cost_column *cost_of(struct pt_context *c, u32 event)
{
    const struct pt_cost *cost = pt_worker_of(c)->cost;
    u32 counter = pt_config.script_events[event];

    if (likely(cost && !(cost->missing & BIT(counter))))
        return &cost->columns[counter];
    c->state = PT_ABANDONED;
    return NULL;
}

pt_s64 pt_delta(struct pt_context *c, pt_u32 event)
{
    const struct pt_cost_column *column = cost_of(c, event);

    return column ? (s64)column->all : 0;
}

pt_s64 pt_self(struct pt_context *c, pt_u32 event)
{
    const struct pt_cost_column *column = cost_of(c, event);

    return column ? (s64)column->self : 0;
}
