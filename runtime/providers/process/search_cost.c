// SPDX-License-Identifier: GPL-2.0-only
/*
 * On the way to a handler, the kernel searches the process's mappings and the tree of all uprobes. No
 * calibration can tell how long that is. So a kprobe reads the counters just before each search, and the hit
 * reads them after.
 */
#include "providers/process/process.h"

#include "arch/arch.h"
#include "kernel/memory.h"
#include "providers/function/kprobe_table.h"

#include <linux/hash.h>
#include <linux/kprobes.h>

#ifdef CONFIG_UPROBES

#define KEPT_SEARCH_BITS 4

static struct cpu_searches {
    struct pt_reading start;
    u64 last_end; /* of the account, which any hit between the two readings changes */
    /* For a search that an interrupt cuts in two. */
    const struct kept_search {
        const struct pt_breakpoint *breakpoint;
        s64 costs[PT_MAX_EVENTS];
    } * latest;
    struct kept_search kept[BIT(KEPT_SEARCH_BITS)];
} ____cacheline_aligned *searches;

static struct kprobe search_probe;
static bool times_searches;
/* How the kernel came to that probe in the calibration. */
static enum {
    FIRST_IN_CHAIN,
    BY_JUMP,
    BESIDE_OTHER_PROBE,
} calibrated_way;

static u64 last_end_of(const struct pt_cpu *cpu)
{
    return cpu->account.end.values[__ffs(pt_kernel_mode_counters)];
}

static int on_search(struct kprobe *probe, struct pt_regs *registers)
{
    unsigned long flags;
    struct pt_cpu *cpu = pt_cpu_claim(&flags);

    if (!cpu)
        return 0;
    searches[cpu->number].last_end = last_end_of(cpu);
    pt_hit_read(cpu, &searches[cpu->number].start);
    pt_cpu_release(cpu, flags);
    return 0;
}

int pt_search_cost_start(void)
{
    if (!pt_kernel_mode_counters)
        return 0;
    searches = pt_reserve(nr_cpu_ids, sizeof(*searches));
    if (!searches)
        return -ENOMEM;
    search_probe = (struct kprobe){.symbol_name = "uprobe_get_swbp_addr", .pre_handler = on_search};
    /* Without it, each search is taken to be as long as those of the calibration. */
    times_searches = register_kprobe(&search_probe) == 0;
    if (times_searches && !list_empty(&search_probe.list))
        calibrated_way = pt_table_await_mechanism(&search_probe, PT_JUMP) ? BY_JUMP : BESIDE_OTHER_PROBE;
    else
        calibrated_way = FIRST_IN_CHAIN;
    return 0;
}

void pt_search_cost_stop(void)
{
    if (times_searches)
        unregister_kprobe(&search_probe);
    times_searches = false;
}

/* The kernel looks for that kprobe before its reading. What it does after is timed with the search. */
static void add_way_to_search(struct pt_cpu *cpu, struct pt_trap_sum *sum)
{
    const bool is_jump = pt_arch_uses(&search_probe, PT_JUMP);

    if (calibrated_way == (is_jump ? BY_JUMP : FIRST_IN_CHAIN))
        pt_table_add_detours(sum, &cpu->traps, &search_probe, is_jump ? PT_JUMP : PT_FTRACE);
    else
        pt_table_meet_tracer(sum, &search_probe);
}

void pt_search_cost_take(struct pt_cpu *cpu, const struct pt_breakpoint *breakpoint, struct pt_trap_sum *sum)
{
    const struct pt_reading *begin = &cpu->account.begin;
    const struct kept_search *known;
    struct cpu_searches *own;
    struct kept_search *kept;

    if (!times_searches)
        return;
    own = &searches[cpu->number];
    kept = &own->kept[hash_ptr(breakpoint, KEPT_SEARCH_BITS)];
    if (own->last_end == last_end_of(cpu) && !(own->start.missing | begin->missing)) {
        kept->breakpoint = breakpoint;
        for (u32 i = 0; i < pt_config.call_counters; i++)
            kept->costs[i] = begin->values[i] - own->start.values[i];
        own->latest = kept;
    }
    known = kept->breakpoint == breakpoint ? kept : own->latest;
    if (!known)
        cpu->account.begin.missing |= pt_kernel_mode_counters;
    for (u32 i = 0; known && i < pt_config.call_counters; i++)
        sum->trap.columns[i].before = known->costs[i];
    if (!breakpoint->is_specimen)
        add_way_to_search(cpu, sum);
}

#endif
