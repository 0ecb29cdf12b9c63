// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/details.h"

#include "kernel/hit.h"
#include "kernel/slowest.h"
#include "kernel/split.h"

static PT_FLATTEN void enter_with_details(struct pt_context *c)
{
    struct pt_cpu *cpu = container_of(pt_worker_of(c), struct pt_cpu, worker);
    const struct pt_live_site *live = &pt_sites[c->site - pt_script.sites];

    if (*pt_config.cgroup && !pt_cgroup_is_selected(cpu)) {
        if (!pt_hit_is_own(cpu))
            PT_PROFILE_COUNT(cpu, live->row, unselected, 1);
        /* Such a step tells the return that it saved nothing. */
        memset(c->entry_data, 0, c->site->entry_data_size);
        return;
    }
    if (pt_config.slowest)
        pt_save_arguments(c->entry_data, c->registers);
    live->own_in(c);
    if (pt_config.split && cpu->worker.row == live->row)
        cpu->worker.row = pt_split_row(cpu, live->row, c->registers);
}

static void return_with_details(struct pt_context *c)
{
    struct pt_cpu *cpu = container_of(pt_worker_of(c), struct pt_cpu, worker);
    const struct pt_live_site *live = &pt_sites[c->site - pt_script.sites];
    const struct pt_call *call = (const void *)(c->entry_data - live->call_size);

    if (cpu->worker.cost && call->head.row != PT_NO_ROW &&
        (!live->is_only_in_graph || call->caller_path != PT_NO_PATH))
        pt_slowest_consider(cpu, live, call);
    live->own_out(c);
}

/* PT_NO_ROW if it has not been asked on this CPU. */
static u32 known_answer(const struct pt_cpu *cpu, struct pt_question question)
{
    const struct pt_memo *memo = pt_memo_find(cpu, question);

    return likely(pt_memo_answers(memo, question)) ? memo->answer : PT_NO_ROW;
}

u32 pt_details_known_row(const struct pt_cpu *cpu, u32 site, unsigned long return_address)
{
    if (*pt_config.cgroup &&
        known_answer(cpu, (struct pt_question){{pt_cgroup_id()}, PT_IS_CGROUP_SELECTED}) != true)
        return PT_NO_ROW;
    if (!pt_config.split)
        return site;
    return known_answer(cpu, pt_config.split == PT_BY_CALLER ? (struct pt_question){{return_address}, site}
                                                             : pt_task_question(cpu, site));
}

void pt_details_attach(struct pt_live_site *live)
{
    live->measures_with_details = live->measures_all;
    live->measures_all = false;
    live->own_in = live->in.run;
    live->in.run = enter_with_details;
    if (!pt_config.slowest)
        return;
    /* No entry is run for a function that is only a callee in a graph. */
    if (!live->is_only_in_graph)
        live->call_size += PT_SAVED_ARGUMENTS_SIZE;
    live->has_return_work = true;
    live->own_out = live->out.run;
    live->out.run = return_with_details;
}
