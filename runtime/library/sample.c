// SPDX-License-Identifier: GPL-2.0-only
/* Nothing prepares a kernel counter's sample, so a field is valid only where its driver has flagged it. */
#include "library/sample.h"

#include "compat/perf_event.h"

DEFINE_PER_CPU(const struct pt_sample *, pt_current_sample);

static const struct perf_sample_data *sample_data(void)
{
    return __this_cpu_read(pt_current_sample)->data;
}

static u64 filled_fields(void)
{
    return filled_sample_fields(__this_cpu_read(pt_current_sample)->event, sample_data());
}

pt_s64 pt_sample_period(void)
{
    return (s64)sample_data()->period;
}

pt_s64 pt_sample_precise(void)
{
    const struct pt_sample *sample = __this_cpu_read(pt_current_sample);
    u32 level = sample->event->attr.precise_ip;

#ifdef PERF_EFLAGS_EXACT
    /* PEBS and IBS both fail to find the exact address now and then. */
    if (level >= 2 && !(sample->registers->flags & PERF_EFLAGS_EXACT))
        return 0;
#endif
    return level;
}

/* PEBS flags whatever was asked for, and leaves 0 or "not available" where the event has no such thing. */
pt_s64 pt_sample_has(pt_u32 field)
{
    const struct pt_sample *sample = __this_cpu_read(pt_current_sample);
    const struct perf_sample_data *data = sample->data;

    switch (field) {
    case PT_SAMPLE_LATENCY:
        return (filled_fields() & PERF_SAMPLE_WEIGHT) && sample_weight(data);
    case PT_SAMPLE_ADDRESS:
        /* A fault always has an address, and perf flags it unless it is 0. */
        return sample->event->attr.type == PERF_TYPE_SOFTWARE ||
               ((filled_fields() & PERF_SAMPLE_ADDR) && data->addr);
    case PT_SAMPLE_SOURCE:
        return (filled_fields() & PERF_SAMPLE_DATA_SRC) && data->data_src.val &&
               data->data_src.val != (PERF_MEM_NA);
    default:
        return (filled_fields() & PERF_SAMPLE_BRANCH_STACK) && data->br_stack;
    }
}

pt_s64 pt_sample_memory(struct pt_context *c, pt_u32 field)
{
    const struct perf_sample_data *data = sample_data();

    if (!pt_sample_has(field)) {
        c->state = PT_ABANDONED;
        return 0;
    }
    if (field == PT_SAMPLE_ADDRESS)
        return filled_fields() & PERF_SAMPLE_ADDR ? (s64)data->addr : 0;
    return (s64)(field == PT_SAMPLE_LATENCY ? sample_weight(data) : data->data_src.val);
}

pt_s64 pt_branch_count(struct pt_context *c)
{
    if (pt_sample_has(PT_SAMPLE_BRANCHES))
        return (s64)sample_data()->br_stack->nr;
    c->state = PT_ABANDONED;
    return 0;
}

bool pt_any_branch_is_timed(const struct perf_branch_stack *stack)
{
    for (u64 i = 0; i < stack->nr; i++)
        if (stack->entries[i].cycles)
            return true;
    return false;
}

pt_s64 pt_branch(struct pt_context *c, pt_u32 where, pt_s64 index, enum pt_branch_part part)
{
    const u64 count = pt_branch_count(c);
    const struct perf_branch_entry *branch;

    if (pt_stopped(c))
        return 0;
    if ((u64)index >= count) {
        pt_fail_number(c, where, "the sample has no branch %d", index);
        return 0;
    }
    branch = &sample_data()->br_stack->entries[index];
    switch (part) {
    case PT_BRANCH_FROM:
        return (s64)branch->from;
    case PT_BRANCH_TO:
        return (s64)branch->to;
    case PT_BRANCH_CYCLES:
        if (!branch->cycles && !pt_any_branch_is_timed(sample_data()->br_stack))
            pt_fail(c, where, "this CPU does not record the cycles between branches");
        return branch->cycles;
    default:
        if (!branch->mispred && !branch->predicted)
            pt_fail(c, where, "this CPU does not record whether a branch was predicted");
        return branch->mispred;
    }
}

u32 pt_sample_stack(unsigned long *stack, u32 room)
{
    const struct pt_sample *sample = __this_cpu_read(pt_current_sample);
    const struct perf_callchain_entry *chain = sample->data->callchain;
    u32 depth = 0;

    if (!(filled_fields() & PERF_SAMPLE_CALLCHAIN))
        return 0;
    for (u64 i = 0; i < chain->nr && depth < room; i++)
        if (chain->ip[i] < (u64)PERF_CONTEXT_MAX)
            stack[depth++] = chain->ip[i];
    stack[0] = instruction_pointer((struct pt_regs *)sample->registers);
    return depth;
}
