// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/hit.h"

#include "kernel/handlers.h"
#include "kernel/profile.h"
#include "kernel/tasks.h"

#include <linux/preempt.h>

#define IN_INTERRUPT (NMI_MASK | HARDIRQ_MASK | SOFTIRQ_OFFSET)

/* The kernel's own count knows of an interrupt before its hooks announce it, and of NMIs, which have none. */
static noinline void find_level(struct pt_cpu *cpu, int preempt)
{
    bool soft = (preempt & SOFTIRQ_OFFSET) && !IS_ENABLED(CONFIG_PREEMPT_RT);
    enum pt_level_kind kind = preempt & NMI_MASK       ? PT_NMI
                              : preempt & HARDIRQ_MASK ? PT_HARD_INTERRUPT
                              : soft                   ? PT_SOFT_INTERRUPT
                                                       : PT_TASK;

    if (kind > cpu->account.top->kind && pt_config.call_counters)
        pt_account_raise(&cpu->account, kind, &cpu->begin);
}

static void run_site(struct pt_cpu *cpu, const struct pt_live_site *live, const struct pt_way *way,
                     struct pt_regs *registers)
{
    cpu->worker.context.site = live->site;
    cpu->worker.context.registers = registers;
    pt_run_way(&cpu->worker, way);
}

static bool is_armed(const struct pt_live_site *live)
{
    return likely(READ_ONCE(*live->armed));
}

PT_FLATTEN void pt_hit_exclude(struct pt_cpu *cpu)
{
    if (cpu->account.watching)
        pt_account_exclude(&cpu->account, &cpu->begin, &cpu->end, cpu->call);
    cpu->call = cpu->spare_call;
    if (unlikely(pt_account_must_lower(&cpu->account)))
        pt_account_lower(&cpu->account, &cpu->end);
}

void pt_hit_uncounted(struct pt_cpu *cpu, struct pt_live_site *live, struct pt_regs *registers)
{
    pt_load_begins(cpu);
    if (is_armed(live))
        run_site(cpu, live, &live->in, registers);
    pt_load_ends(cpu);
}

noinline void pt_hit_count_reentry(struct pt_live_site *live)
{
    if (!is_armed(live))
        return;
    atomic64_inc(&live->reentries);
    pt_session_count_skip();
}

PT_FLATTEN void pt_hit_single(struct pt_cpu *cpu, struct pt_live_site *live, struct pt_regs *registers,
                              int preempt, const struct pt_trap_cost *trap)
{
    if (unlikely(preempt & IN_INTERRUPT))
        find_level(cpu, preempt);
    if (is_armed(live))
        run_site(cpu, live, &live->in, registers);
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

static struct pt_call *call_of(struct pt_pair *pair)
{
    return (struct pt_call *)(pair + 1);
}

static char *entry_data_of(const struct pt_live_site *live, struct pt_pair *pair)
{
    return (char *)call_of(pair) + live->call_size;
}

size_t pt_pair_size(const struct pt_live_site *live)
{
    return sizeof(struct pt_pair) + live->call_size + live->site->entry_data_size;
}

static noinline bool open_among_others(struct pt_cpu *cpu, const struct pt_live_site *live,
                                       struct pt_call *call, u32 row)
{
    bool opened = (row != PT_NO_ROW && pt_profile_open(cpu, call, row)) ||
                  (live->always_opens && pt_call_open(&cpu->account, call, PT_NO_ROW, PT_NO_PATH));

    if (opened)
        cpu->call = call;
    return opened;
}

static bool can_be_lone(const struct pt_cpu *cpu, const struct pt_pair *pair)
{
    return cpu->account.is_idle && pair->trap != PT_TRAP_TAIL;
}

static void open_lone(struct pt_cpu *cpu, struct pt_pair *pair, u32 row, bool has_row)
{
    pair->trap = PT_TRAP_LONE;
    pt_call_open_lone(&cpu->account, call_of(pair), row);
    if (has_row)
        cpu->book->rows[row].counts.opened++;
}

static bool open_call(struct pt_cpu *cpu, const struct pt_live_site *live, struct pt_pair *pair, u32 row)
{
    if (!can_be_lone(cpu, pair))
        return open_among_others(cpu, live, call_of(pair), row);
    open_lone(cpu, pair, row, row != PT_NO_ROW);
    return true;
}

static PT_FLATTEN bool enter_by_handlers(struct pt_cpu *cpu, struct pt_live_site *live,
                                         struct pt_regs *registers, int preempt, struct pt_pair *pair)
{
    struct pt_worker *worker = &cpu->worker;

    if (is_armed(live)) {
        if (unlikely(preempt & IN_INTERRUPT))
            find_level(cpu, preempt);
        worker->context.entry_data = entry_data_of(live, pair);
        worker->site = live->index;
        worker->row = PT_NO_ROW;
        run_site(cpu, live, &live->in, registers);
        worker->site = PT_NO_ROW;

        pair->opened =
            (worker->row != PT_NO_ROW || live->always_opens) && open_call(cpu, live, pair, worker->row);
        if (pair->opened || live->site->return_step_count)
            return true;
    }
    if (cpu->account.watching)
        pt_account_charge(&cpu->account, &cpu->traps[pair->mechanism][PT_TRAP_CANCELLED], live->lookup_steps,
                          false);
    return false;
}

bool pt_hit_entry(struct pt_cpu *cpu, struct pt_live_site *live, struct pt_regs *registers, int preempt,
                  struct pt_pair *pair)
{
    /* What a bare measure() would do in a task, without running it. */
    if (live->measures_all && can_be_lone(cpu, pair) && !(preempt & IN_INTERRUPT) && is_armed(live) &&
        pt_current_is_surely_other()) {
        open_lone(cpu, pair, live->index, true);
        return pair->opened = true;
    }
    return enter_by_handlers(cpu, live, registers, preempt, pair);
}

bool pt_hit_return_lone(struct pt_hit *hit, const struct pt_live_site *live, struct pt_pair *pair)
{
    struct pt_cpu *cpu = hit->cpu;
    const struct pt_call *call = call_of(pair);

    if (cpu->account.lone != call || !live->is_only_measured || (cpu->begin.missing | cpu->end.missing) ||
        !pt_book_record_lone(cpu->book, call->row, &cpu->end, &cpu->begin,
                             cpu->traps[pair->mechanism][PT_TRAP_LONE].inner)) {
        pt_settle(cpu);
        return false;
    }
    pt_call_drop_lone(&cpu->account);
    pt_load_ends(cpu);
    pt_cpu_release(cpu, hit->flags);
    return true;
}

/* False when the call's ledger is gone, so that nothing is known of its cost. */
static PT_FLATTEN bool close_call(struct pt_cpu *cpu, struct pt_pair *pair)
{
    struct pt_call *call = call_of(pair);
    bool closed;

    if (pair->trap == PT_TRAP_LONE)
        pt_call_complete(&cpu->account, call);
    closed =
        pt_call_close(&cpu->account, call, &cpu->begin, &cpu->traps[pair->mechanism][pair->trap], &cpu->cost);
    if (call->row != PT_NO_ROW)
        pt_profile_close(cpu, call, closed ? &cpu->cost : NULL);
    cpu->worker.losses[PT_LOSS_MISSED_RETURNS] += !closed && call->row != PT_NO_ROW;
    return closed;
}

PT_FLATTEN void pt_hit_return(struct pt_cpu *cpu, struct pt_live_site *live, struct pt_regs *registers,
                              struct pt_pair *pair)
{
    if (pair->opened && close_call(cpu, pair))
        cpu->worker.cost = &cpu->cost;
    cpu->worker.context.entry_data = entry_data_of(live, pair);
    if (is_armed(live))
        run_site(cpu, live, &live->out, registers);
    cpu->worker.cost = NULL;
    if (cpu->account.watching)
        pt_account_charge(&cpu->account, &cpu->traps[pair->mechanism][pair->trap], live->lookup_steps,
                          pair->trap == PT_TRAP_TAIL);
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
