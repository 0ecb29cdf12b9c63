// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/graph.h"

void pt_measure_graph(struct pt_context *c)
{
    struct pt_worker *worker = pt_worker_of(c);
    const bool had_row = worker->row != PT_NO_ROW;

    pt_measure(c);
    worker->opens_graph = worker->row != PT_NO_ROW;
    worker->is_only_root = !had_row;
}

enum pt_graph_change pt_graph_choose(struct pt_cpu *cpu, const struct pt_live_site *live, u32 *row)
{
    struct pt_worker *worker = &cpu->worker;

    if (unlikely(worker->opens_graph)) {
        worker->opens_graph = false;
        if (!pt_graph_levels(cpu, live))
            return PT_OPENS_ROOT;
        /* Under a root it is a function like any other. */
        if (worker->is_only_root)
            *row = PT_NO_ROW;
    }
    if (!pt_graph_may_descend(cpu, live))
        return PT_NO_CHANGE;
    if (unlikely(live->hides))
        return PT_HIDES;
    if (likely(*row == PT_NO_ROW))
        *row = live->row;
    return PT_DESCENDS;
}

void pt_graph_enter(struct pt_cpu *cpu, enum pt_graph_change change)
{
    u32 *levels = &cpu->account.top->accumulator.graph_levels;

    if (likely(change == PT_DESCENDS))
        --*levels;
    else if (change == PT_HIDES)
        *levels |= PT_HIDDEN;
    else if (change == PT_OPENS_ROOT)
        *levels = min(pt_script.limits.graph_depth ?: U32_MAX, PT_HIDDEN - 2) + 1;
}

void pt_graph_return(struct pt_cpu *cpu, enum pt_graph_change change)
{
    struct pt_accumulator *accumulator = &cpu->account.top->accumulator;

    /* The task's accumulator may have been lost. */
    if (unlikely(change == PT_OPENS_ROOT || !accumulator->depth))
        accumulator->graph_levels = 0;
    else if (likely(change == PT_DESCENDS))
        accumulator->graph_levels++;
    else
        accumulator->graph_levels &= ~PT_HIDDEN;
}
