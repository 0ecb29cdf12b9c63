// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/cpu.h"

#include "kernel/memory.h"

DEFINE_PER_CPU(struct pt_cpu *, pt_cpus);
DEFINE_PER_CPU(bool, pt_is_watching);
DEFINE_PER_CPU(bool, pt_always) = true;
struct pt_worker pt_process_worker;

/* Each handler leaves `frames` and `calls_left` as it found them. */
static int worker_init(struct pt_worker *worker, int node)
{
    size_t scratch_size = ALIGN(pt_script.scratch_size, 8);
    char *memory = pt_reserve_on(scratch_size + pt_script.frames_size, node);

    if (!memory)
        return -ENOMEM;
    *worker = (struct pt_worker){.context = {.scratch = memory,
                                             .frames = memory + scratch_size,
                                             .string_size = pt_script.limits.string_size,
                                             .calls_left = pt_script.limits.max_nesting},
                                 .node = node,
                                 .site = PT_NO_ROW};
    return 0;
}

static struct pt_rules accounting_rules(void)
{
    struct pt_rules rules = {
        .counters = pt_config.call_counters,
        .clock = pt_config.log_clock,
        .raw = pt_config.flags & PT_RAW,
        .keep_interrupts = pt_config.flags & PT_WITH_INTERRUPTS ? PT_ALL_COUNTERS : 0,
    };

    for (u32 i = 0; i < rules.counters; i++) {
        const enum pt_event_kind kind = pt_config.counters[i].kind;

        rules.keep_sleep |= (u32)(kind == PT_EVENT_WALL_NS || kind == PT_EVENT_OFFCPU_NS) << i;
        rules.from_pmu |= (u32)(kind == PT_EVENT_CORE) << i;
    }
    rules.keep_interrupts |= rules.keep_sleep;
    return rules;
}

static int create_cpu(u32 number)
{
    const struct pt_rules rules = accounting_rules();
    int node = cpu_to_node(number);
    struct pt_cpu *cpu = pt_reserve_on(sizeof(*cpu), node);

    if (!cpu || worker_init(&cpu->worker, node))
        return -ENOMEM;
    per_cpu(pt_cpus, number) = cpu;
    cpu->number = number;
    pt_account_init(&cpu->account, &rules, number);
    cpu->worker.next = pt_process_worker.next;
    pt_process_worker.next = &cpu->worker;
    return 0;
}

int pt_cpus_create(void)
{
    int error = worker_init(&pt_process_worker, NUMA_NO_NODE);
    u32 number;

    pt_process_worker.may_wait = true;
    for_each_possible_cpu(number)
        error = error ?: create_cpu(number);
    return error;
}
