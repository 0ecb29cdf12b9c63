// SPDX-License-Identifier: GPL-2.0-only
/* The counts that belong to the running task, or interrupt, between the entry and the return of a call. */
#include "kernel/hit.h"

static struct pt_cpu *cpu_of_handler(struct pt_context *c)
{
    return container_of(pt_worker_of(c), struct pt_cpu, worker);
}

pt_s64 pt_open_calls(struct pt_context *c)
{
    const struct pt_cpu *cpu = cpu_of_handler(c);

    return pt_hit_level(cpu) > cpu->account.top->kind ? 0 : cpu->account.top->accumulator.depth;
}

pt_s64 pt_outermost_call(struct pt_context *c)
{
    return (s64)cpu_of_handler(c)->account.top->accumulator.epoch;
}

pt_s64 pt_task_count(struct pt_context *c, pt_u32 event)
{
    const struct pt_cpu *cpu = cpu_of_handler(c);
    const u32 counter = pt_config.script_events[event];
    const struct pt_accumulator *accumulator = &cpu->account.top->accumulator;

    if (accumulator->missing & BIT(counter))
        c->state = PT_ABANDONED;
    return (s64)accumulator->columns[counter].net;
}
