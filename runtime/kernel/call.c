// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/call.h"

#include "arch/arch.h"
#include "kernel/memory.h"
#include "kernel/profile.h"

#include <linux/interrupt.h>

static struct pt_call *call_of(struct pt_pair *pair)
{
    return (struct pt_call *)(pair + 1);
}

static char *entry_data_of(struct pt_pair *pair)
{
    return (char *)call_of(pair) + pair->live->call_size;
}

size_t pt_pair_size(const struct pt_live_site *live)
{
    return sizeof(struct pt_pair) + live->call_size + live->site->entry_data_size;
}

int pt_calls_create(void)
{
    size_t size = sizeof(struct pt_pair) + pt_call_size(pt_config.call_counters);
    u32 number;

    EACH_SITE(live)
        size = max(size, pt_pair_size(live));
    for_each_possible_cpu(number) {
        struct pt_cpu *cpu = per_cpu(pt_cpus, number);

        cpu->spare_pair = pt_reserve_on(size, cpu->worker.node);
        if (!cpu->spare_pair)
            return -ENOMEM;
    }
    return 0;
}

bool pt_call_continues(const struct pt_cpu *cpu, const struct pt_live_site *part, struct pt_pair *around)
{
    if (!around || !around->live->has_parts || around->live->row != part->row || !around->awaits_part ||
        around->interrupt_counts != (cpu->preempt & PT_IN_INTERRUPT))
        return false;
    /* A call that waits in the wrapper's frame may lie between them. */
    if (around->opened && cpu->account.top->accumulator.depth > call_of(around)->head.depth + 1)
        return false;
    /* From here on, a call of the part is a recursion. */
    around->awaits_part = false;
    return true;
}

static void open_lone(struct pt_cpu *cpu, struct pt_pair *pair, u32 row)
{
    pair->quick_columns = pair->live->is_only_measured && row != PT_NO_ROW ? pt_config.profile_counters : 0;
    pt_call_open_lone(&cpu->account, call_of(pair), (struct pt_call_head){.row = row});
}

/* The kernel's count no longer tells of an interrupt while it gets ready to run softirqs on its way out. */
static bool is_on_way_to_softirqs(struct pt_cpu *cpu, const struct pt_regs *registers)
{
    struct pt_due_softirqs *due = &cpu->due_softirqs;

    if (!due->vectors || cpu->account.top != cpu->account.levels)
        return false;
    /* Those that were left to a thread stay due after that way has ended, and may still be pending. */
    if (!due->have_begun && due->epoch == cpu->account.top->accumulator.epoch &&
        !pt_arch_had_interrupts_on(registers) && local_softirq_pending())
        return true;
    due->vectors = 0;
    return false;
}

static bool open_among_others(struct pt_cpu *cpu, struct pt_pair *pair, const struct pt_regs *registers,
                              u32 row, enum pt_graph_change change)
{
    /* A graph hides that way, so one of its calls is never on it. */
    const enum pt_level_kind level = pt_hit_level(cpu)
                                         ?: change != PT_DESCENDS && is_on_way_to_softirqs(cpu, registers)
                                            ? PT_SOFT_INTERRUPT
                                            : PT_TASK;

    if (level > cpu->account.top->kind)
        pt_account_raise(&cpu->account, level, cpu->preempt & PT_IN_SOFTIRQ);
    if (row != PT_NO_ROW && pt_profile_open(cpu, call_of(pair), row))
        return true;
    if (pair->live->always_opens)
        pt_call_open(&cpu->account, call_of(pair), PT_NO_ROW, PT_NO_PATH, false);
    return pair->live->always_opens;
}

static bool can_be_lone(const struct pt_cpu *cpu)
{
    return !cpu->account.watching && !(cpu->preempt & PT_IN_INTERRUPT);
}

/* Returns the row that measure() chose, or PT_NO_ROW. */
static u32 run_entry_handlers(struct pt_cpu *cpu, struct pt_pair *pair, struct pt_regs *registers)
{
    const struct pt_live_site *live = pair->live;
    struct pt_worker *worker = &cpu->worker;

    if (live->is_only_in_graph)
        return PT_NO_ROW;
    if (live->is_selective && !pt_current_is_selected()) {
        if (!pt_hit_is_own(cpu))
            PT_PROFILE_COUNT(cpu, live->row, unselected, 1);
        return PT_NO_ROW;
    }
    /* What a bare measure() would do, without running it. */
    if (live->measures_all)
        return pt_hit_is_own(cpu) ? PT_NO_ROW : live->row;
    worker->context.entry_data = entry_data_of(pair);
    worker->site = live->row;
    worker->row = PT_NO_ROW;
    pt_hit_run(cpu, live, &live->in, registers);
    worker->site = PT_NO_ROW;
    return worker->row;
}

bool pt_call_enter(struct pt_cpu *cpu, struct pt_live_site *live, struct pt_regs *registers,
                   struct pt_pair *pair)
{
    enum pt_graph_change change;
    u32 row;

    if (!pt_site_is_armed(live))
        return false;
    pair->live = live;
    row = run_entry_handlers(cpu, pair, registers);
    change = live->is_in_graph ? pt_graph_choose(cpu, live, &row) : PT_NO_CHANGE;
    pair->opened = row != PT_NO_ROW || live->always_opens;
    if (pair->opened && !change && can_be_lone(cpu))
        open_lone(cpu, pair, row);
    else if (pair->opened)
        pair->opened = open_among_others(cpu, pair, registers, row, change);
    pair->graph_change = pair->opened || change == PT_HIDES ? change : PT_NO_CHANGE;
    pt_graph_enter(cpu, pair->graph_change);
    if (unlikely(live->has_parts)) {
        pair->awaits_part = true;
        pair->interrupt_counts = cpu->preempt & PT_IN_INTERRUPT;
        return true;
    }
    return pair->opened || pair->graph_change || live->site->return_step_count;
}

bool pt_call_plan_quick(struct pt_live_site *live, struct pt_quick_entry *entry)
{
    *entry = (struct pt_quick_entry){
        .pair = {.live = live, .opened = true, .quick_columns = pt_config.profile_counters},
        .head.row = live->row};
    return (live->measures_all || live->measures_with_details) && live->is_only_measured && !live->is_part &&
           !(pt_script.flags & PT_HAS_GRAPH);
}

void pt_call_enter_quick(struct pt_cpu *cpu, const struct pt_quick_entry *entry, struct pt_pair *pair)
{
    *pair = entry->pair;
    pt_call_open_lone(&cpu->account, call_of(pair), entry->head);
}

void pt_call_enter_uncounted(struct pt_cpu *cpu, struct pt_live_site *live, struct pt_pair *pair)
{
    pair->live = live;
    cpu->worker.context.entry_data = entry_data_of(pair);
    pt_hit_run_armed(cpu, live, &live->in, NULL);
}

noinline void pt_call_miss(struct pt_cpu *cpu, struct pt_live_site *live, struct pt_regs *registers,
                           enum pt_loss cause)
{
    bool is_measured;
    u32 row;

    if (!pt_site_is_armed(live))
        return;
    cpu->spare_pair->live = live;
    row = run_entry_handlers(cpu, cpu->spare_pair, registers);
    if (live->is_in_graph)
        pt_graph_choose(cpu, live, &row);
    is_measured = row != PT_NO_ROW;
    if (is_measured)
        PT_PROFILE_COUNT(cpu, live->row, missed, 1);
    cpu->worker.losses[cause] += is_measured || live->site->return_step_count;
}

/* False when the call's accumulator is gone, so that nothing is known of its cost. */
static bool close_call(struct pt_cpu *cpu, struct pt_call *call)
{
    const bool closed = pt_call_close(&cpu->account, call, &cpu->cost);

    if (call->head.row != PT_NO_ROW)
        pt_profile_close(cpu, call, closed ? &cpu->cost : NULL);
    cpu->worker.losses[PT_LOSS_MISSED_RETURNS] += !closed && call->head.row != PT_NO_ROW;
    return closed;
}

noinline void pt_call_abandon(struct pt_cpu *cpu, struct pt_pair *pair)
{
    /* Its cost would be taken from its caller's own, and shown nowhere. */
    if (pair->opened && pt_call_close(&cpu->account, call_of(pair), &cpu->cost))
        cpu->account.top->accumulator.missing = PT_ALL_COUNTERS;
    if (pair->graph_change)
        pt_graph_return(cpu, pair->graph_change);
}

static void return_by_accumulator(struct pt_cpu *cpu, const struct pt_trap *trap, struct pt_regs *registers,
                                  struct pt_pair *pair)
{
    pt_hit_advance(cpu, trap);
    cpu->preempt = preempt_count();
    if (pair->opened && close_call(cpu, call_of(pair)))
        cpu->worker.cost = &cpu->cost;
    if (pair->graph_change)
        pt_graph_return(cpu, pair->graph_change);
    if (pair->live->has_return_work) {
        cpu->worker.context.entry_data = entry_data_of(pair);
        pt_hit_run(cpu, pair->live, &pair->live->out, registers);
    }
    if (cpu->worker.cost) {
        cpu->worker.cost = NULL;
        pt_account_lower(&cpu->account);
    }
}

bool pt_call_return_quick(struct pt_cpu *cpu, const struct pt_trap *trap, struct pt_pair *pair, u32 columns)
{
    struct pt_account *account = &cpu->account;
    const struct pt_call *call = call_of(pair);

    /* A step that left the counters where they were has a negative cost, which is never recorded here. */
    if (account->lone != call || (account->begin.missing | account->end.missing) ||
        !pt_cpu_profile_record_lone(cpu->profile, call->head.row, account, trap, columns))
        return false;
    pt_call_drop_lone(account);
    return true;
}

void pt_call_return(struct pt_cpu *cpu, const struct pt_trap *trap, struct pt_regs *registers,
                    struct pt_pair *pair)
{
    if (cpu->account.lone != call_of(pair) || !pair->quick_columns || !cpu->account.trap->is_known ||
        !pt_call_return_quick(cpu, trap, pair, pair->quick_columns))
        return_by_accumulator(cpu, trap, registers, pair);
}

void pt_call_return_uncounted(struct pt_cpu *cpu, struct pt_regs *registers, struct pt_pair *pair)
{
    cpu->preempt = preempt_count();
    cpu->worker.context.entry_data = entry_data_of(pair);
    pt_hit_run(cpu, pair->live, &pair->live->out, registers);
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
