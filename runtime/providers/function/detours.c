// SPDX-License-Identifier: GPL-2.0-only
#include "providers/function/detours.h"

#include "kernel/calibrate.h"
#include "providers/function/kprobe_table.h"

enum {
    LONG_SEARCH = 32
};

static struct kprobe chain[2 + LONG_SEARCH], *found;
static struct hlist_head chain_head;
static void *wanted_address;

/* The same loop as the kernel's, from the same compiler. */
static noinline __noclone struct kprobe *search_list(struct hlist_head *head, void *address)
{
    struct kprobe *probe;

    hlist_for_each_entry_rcu(probe, head, hlist, true)
        if (probe->addr == address)
            return probe;
    return NULL;
}

static void search_chain(void)
{
    WRITE_ONCE(found, search_list(&chain_head, READ_ONCE(wanted_address)));
}

/* A search that passes so many probes, and then finds its own or the chain's end. */
static bool estimate_search(u32 passed, bool finds, struct pt_estimate *estimate)
{
    INIT_HLIST_HEAD(&chain_head);
    for (struct kprobe *probe = chain + !finds; probe <= chain + passed; probe++) {
        probe->addr = (kprobe_opcode_t *)probe;
        hlist_add_head(&probe->hlist, &chain_head);
    }
    wanted_address = chain;
    return pt_estimate(&(struct pt_trial){.body = search_chain}, estimate);
}

/* The search for a probe comes before its hit. The one that finds nothing comes after. */
static bool measure_lookup(struct pt_cpu *cpu, const void *unused, struct pt_calibration_report *reports)
{
    static struct pt_estimate first, second, last, empty, fruitless;
    struct pt_traps *traps = &cpu->traps;

    if (!estimate_search(0, true, &first) || !estimate_search(1, true, &second) ||
        !estimate_search(1 + LONG_SEARCH, true, &last) || !estimate_search(0, false, &empty) ||
        !estimate_search(1, false, &fruitless))
        return false;
    for (u32 i = 0; i < pt_config.call_counters; i++) {
        const s64 step = DIV_ROUND_CLOSEST(max(last.total[i] - second.total[i], 0LL), LONG_SEARCH);

        traps->lookup_step.columns[i] = (struct pt_trap_column){step, step};
        traps->lookup_start.columns[i] = (struct pt_trap_column){second.total[i] - first.total[i] - step,
                                                                 fruitless.total[i] - empty.total[i] - step};
        reports[i].outer = step;
    }
    return traps->lookup_step.is_known = traps->lookup_start.is_known = true;
}

void pt_detours_calibrate_lookup(void)
{
    pt_calibrate(measure_lookup, NULL, PT_LOOKUP_STEP);
}

/* None of these is registered: the wrapper's handler is called on a list of our own. */
static struct kprobe list_owner, listed, neighbours[2];

static int on_listed(struct kprobe *kprobe, struct pt_regs *registers)
{
    pt_mark();
    return 0;
}

static void call_list_owner(void)
{
    READ_ONCE(list_owner.pre_handler)(&list_owner, NULL);
    barrier();
}

/* Sets `extra` to what the two steps have grown by since `earlier`. */
static bool measure_growth(const struct pt_estimate *earlier, struct pt_estimate *now, struct pt_trap *extra)
{
    if (!pt_estimate(&(struct pt_trial){.body = call_list_owner, .steps = 2}, now))
        return false;
    for (u32 i = 0; i < pt_config.call_counters; i++)
        extra->columns[i] = (struct pt_trap_column){now->steps[0][i] - earlier->steps[0][i],
                                                    now->steps[1][i] - earlier->steps[1][i]};
    return extra->is_known = true;
}

static bool measure_sharing(struct pt_cpu *cpu, const void *wrapper, struct pt_calibration_report *reports)
{
    static struct pt_estimate direct, alone, accompanied;
    struct pt_traps *traps = &cpu->traps;

    listed.pre_handler = list_owner.pre_handler = on_listed;
    if (!pt_estimate(&(struct pt_trial){.body = call_list_owner, .steps = 2}, &direct))
        return false;
    list_owner.pre_handler = *(const kprobe_pre_handler_t *)wrapper;
    INIT_LIST_HEAD(&list_owner.list);
    list_add(&listed.list, &list_owner.list);
    if (!measure_growth(&direct, &alone, &traps->shared_list))
        return false;
    for (u32 i = 0; i < pt_config.call_counters; i++)
        reports[i].outer = traps->shared_list.columns[i].before + traps->shared_list.columns[i].after;

    neighbours[0] = neighbours[1] = (struct kprobe){.pre_handler = pt_on_detector};
    list_add(&neighbours[0].list, &list_owner.list);
    list_add_tail(&neighbours[1].list, &list_owner.list);
    if (!measure_growth(&alone, &accompanied, &traps->shared_detector))
        return false;
    neighbours[0].flags = neighbours[1].flags = KPROBE_FLAG_DISABLED;
    return measure_growth(&alone, &accompanied, &traps->shared_disabled);
}

void pt_detours_calibrate_sharing(kprobe_pre_handler_t wrapper)
{
    pt_calibrate(measure_sharing, &wrapper, PT_SHARED_KPROBE);
}
