// SPDX-License-Identifier: GPL-2.0-only
/*
 * Attaches a graph's sites where the wrapper cannot: by an ordinary ftrace callback, which hooks the return
 * with a kretprobe's instance.
 *
 * On x86-64, ftrace makes a trampoline that goes straight to the callback. On arm64 it first searches its
 * filter for the site. The filter is a hash table whose chains are in the order in which the sites were
 * given, so each site's place in its chain is known, and three specimens show what a place costs.
 */
#include "providers/function/callback.h"

#ifdef PT_HAS_CALLBACK

#include "arch/ftrace_site.h"
#include "kernel/calibrate.h"
#include "kernel/memory.h"
#include "providers/function/attach.h"
#include "providers/function/locate.h"
#include "providers/function/returns.h"
#include "providers/function/traps.h"

#include <linux/hash.h>

#define SEARCHES_FILTER IS_ENABLED(CONFIG_ARM64)

enum {
    MOST_FILTER_BITS = 12,
    FAR_STUB_LENGTH = 3,
    SPECIMEN_STEPS = 5,
};

enum specimen_place {
    FIRST_IN_CHAIN,
    SECOND_IN_CHAIN,
    LAST_IN_CHAIN,
    SPECIMEN_PLACES,
};

struct callback_site {
    struct callback_site *next; /* in its chain of ours */
    unsigned long call;         /* 0 unless it is armed */
    struct pt_live_site *live;
    const struct pt_pool *pool;
    u16 filter_place;
    bool follows_landing_pad, is_far;
};

/* One for each site of any family, then the specimens. */
static struct callback_site *callback_sites, *callback_specimens;
static struct callback_site **callback_chains;
static u32 callback_chain_bits, callback_count;
static struct ftrace_ops callback_ops;
static bool callback_is_committed, callback_is_registered, callback_is_calibrated;

static struct callback_site **callback_chain(unsigned long call)
{
    return &callback_chains[hash_long(call, callback_chain_bits)];
}

static struct callback_site *callback_site_at(unsigned long call)
{
    struct callback_site *site = *callback_chain(call);

    while (site && site->call != call)
        site = site->next;
    return site;
}

static struct pt_trap *callback_trap(struct pt_cpu *cpu, const struct callback_site *site,
                                     unsigned long irq_flags)
{
    struct pt_traps *traps = &cpu->traps;
    struct pt_trap *trap = pt_trap_for(traps->entries[PT_CALLBACK][site->follows_landing_pad], irq_flags);
    struct pt_trap_sum *sum;

    if (!SEARCHES_FILTER)
        return trap;
    sum = pt_trap_sum_start(cpu, trap);
    pt_trap_sum_add(sum, &traps->far_stub, site->is_far, 0);
    if (site->filter_place) {
        pt_trap_sum_add(sum, &traps->filter_first, 1, 0);
        pt_trap_sum_add(sum, &traps->filter_step, site->filter_place - 1, 0);
    }
    return pt_trap_with_preemption(cpu, &sum->trap, &traps->entry_preemption[PT_CALLBACK]);
}

static noinline PT_FLATTEN void enter_by_callback(struct pt_cpu *cpu, unsigned long call,
                                                  struct pt_regs *registers, unsigned long irq_flags)
{
    const struct callback_site *site = callback_site_at(call);

    cpu->preempt = preempt_count();
    pt_hit_advance(cpu, callback_trap(cpu, site, irq_flags));
    if ((site->live->is_part && pt_call_continues(cpu, site->live, pt_innermost_pair())) ||
        !pt_call_is_wanted(cpu, site->live))
        return;
    pt_complete_callback_registers(registers, irq_flags);
    pt_pool_enter_by_ftrace(cpu, site->pool, site->live, registers);
}

/* The flag is read in one instruction on x86-64, and with preemption off on arm64. */
static void on_callback(unsigned long call, unsigned long caller, struct ftrace_ops *ops,
                        struct ftrace_regs *registers)
{
    struct pt_hit hit;

    if (!raw_cpu_read(pt_is_watching) || !pt_hit_begin(&hit))
        return;
    enter_by_callback(hit.cpu, call, ftrace_get_regs(registers), hit.flags);
    pt_hit_end(&hit);
}

const struct ftrace_ops *pt_callback_ops(void)
{
    return READ_ONCE(callback_is_registered) ? &callback_ops : NULL;
}

static int create_callback(void)
{
    const u32 count = pt_script.site_count + SPECIMEN_PLACES;

    if (!(pt_script.flags & PT_HAS_GRAPH) || !pt_config.call_counters)
        return 0;
    callback_chain_bits = fls(count);
    callback_chains = pt_reserve(BIT(callback_chain_bits), sizeof(*callback_chains));
    callback_sites = callback_chains ? pt_reserve(count, sizeof(*callback_sites)) : NULL;
    if (!callback_sites)
        return -ENOMEM;
    callback_specimens = callback_sites + pt_script.site_count;
    return 0;
}

static bool callback_takes(const struct pt_live_site *live)
{
    return callback_sites && live->is_only_in_graph && !callback_is_committed &&
           !(pt_config.flags & PT_ONLY_KPROBES);
}

static bool add_callback_site(struct callback_site *site, unsigned long start, struct pt_live_site *live,
                              const struct pt_pool *pool)
{
    const unsigned long call = pt_idle_ftrace_site(start);

    if (!call || callback_site_at(call))
        return false;
    *site = (struct callback_site){*callback_chain(call), call, live, pool,
                                   .follows_landing_pad = pt_arch_is_landing_pad(start)};
    *callback_chain(call) = site;
    callback_count++;
    return true;
}

static int arm_callback(struct pt_live_site *live, const struct module *coming)
{
    const int error = pt_site_locate(live, coming, &live->address);

    return error
               ?: add_callback_site(&callback_sites[live->index], live->address, live, pt_pool_of(live))
                  ? 0
                  : -EOPNOTSUPP;
}

/* Its module stays, so this is the end of the run. */
static void disarm_callback(struct pt_live_site *live)
{
}

struct filter_plan {
    unsigned long *calls;
    u16 *chain_lengths;
    u32 count, bits;
};

static void add_to_filter(struct filter_plan *plan, struct callback_site *site)
{
    site->filter_place = plan->chain_lengths[hash_long(site->call, plan->bits)]++;
    plan->calls[plan->count++] = site->call;
}

static void plan_filter(struct filter_plan *plan)
{
    struct callback_site *second = &callback_specimens[SECOND_IN_CHAIN];
    const u16 *before_second = &plan->chain_lengths[hash_long(second->call, plan->bits)];

    add_to_filter(plan, &callback_specimens[FIRST_IN_CHAIN]);
    for (struct callback_site *site = callback_sites; site < callback_specimens; site++) {
        if (!second->filter_place && *before_second)
            add_to_filter(plan, second);
        if (site->call)
            add_to_filter(plan, site);
    }
    if (!second->filter_place)
        add_to_filter(plan, second);
    add_to_filter(plan, &callback_specimens[LAST_IN_CHAIN]);
}

static void list_plainly(struct filter_plan *plan)
{
    plan->count = 0;
    for (struct callback_site *site = callback_sites; site < callback_specimens + SPECIMEN_PLACES; site++)
        if (site->call)
            plan->calls[plan->count++] = site->call;
}

static int set_callback_filter(struct filter_plan *plan)
{
    u32 listed = 0;

    if (SEARCHES_FILTER) {
        plan_filter(plan);
    } else {
        list_plainly(plan);
        pt_drop_untraceable(plan->calls, plan->count);
        for (struct callback_site *site = callback_sites; site < callback_specimens + SPECIMEN_PLACES; site++)
            if (site->call)
                site->call = plan->calls[listed++];
        list_plainly(plan);
    }
    return ftrace_set_filter_ips(&callback_ops, plan->calls, plan->count, false, true);
}

static int commit_callback(void)
{
    struct filter_plan plan = {};
    bool has_specimens = true;

    pt_locating_done();
    if (callback_is_committed || !callback_count)
        return 0;
    callback_is_committed = true;
    for (u32 i = 0; i < (SEARCHES_FILTER ? SPECIMEN_PLACES : 1); i++)
        has_specimens &=
            add_callback_site(&callback_specimens[i], (unsigned long)pt_callback_specimens[i].code,
                              &pt_specimen_live, pt_shared_pool());
    plan.bits = min(fls(callback_count / 2), (int)MOST_FILTER_BITS);
    plan.calls = pt_reserve(callback_count, sizeof(*plan.calls));
    plan.chain_lengths = pt_reserve(BIT(plan.bits), sizeof(*plan.chain_lengths));
    if (!plan.calls || !plan.chain_lengths)
        return -ENOMEM;
    if (!has_specimens)
        return 0;
    callback_ops = (struct ftrace_ops){.func = on_callback,
                                       .flags = FTRACE_OPS_FL_PERMANENT |
                                                (SEARCHES_FILTER ? 0 : FTRACE_OPS_FL_SAVE_REGS)};
    if (set_callback_filter(&plan) || register_ftrace_function(&callback_ops))
        return 0;
    WRITE_ONCE(callback_is_registered, true);
    for (struct callback_site *site = callback_sites; site < callback_specimens + SPECIMEN_PLACES; site++) {
        site->is_far = site->call && pt_call_is_far(site->call);
        if (site->call)
            site->live->report.mechanisms |= BIT(PT_CALLBACK);
    }
    return 0;
}

static bool callback_holds(const struct pt_live_site *live)
{
    return callback_is_registered && callback_sites[live->index].call;
}

static void destroy_callback(void)
{
    if (callback_is_registered)
        unregister_ftrace_function(&callback_ops);
    WRITE_ONCE(callback_is_registered, false);
    ftrace_free_filter(&callback_ops);
}

static bool measure_filter(struct pt_traps *traps)
{
    static struct pt_estimate estimates[SPECIMEN_PLACES];
    const u32 later_places = callback_specimens[LAST_IN_CHAIN].filter_place - 1;

    if (callback_specimens[SECOND_IN_CHAIN].filter_place != 1 || (s32)later_places < 1)
        return false;
    /* A trial leaves out the runs that meet an unknown cost. */
    traps->filter_first.is_known = traps->filter_step.is_known = true;
    for (u32 i = 0; i < SPECIMEN_PLACES; i++)
        if (!pt_estimate(&(struct pt_trial){.body = pt_callback_specimens[i].call, .steps = SPECIMEN_STEPS},
                         &estimates[i]))
            return traps->filter_first.is_known = false;
    for (u32 i = 0; i < pt_config.call_counters; i++) {
        const s64 second = estimates[SECOND_IN_CHAIN].steps[0][i];

        traps->filter_first.columns[i].before = second - estimates[FIRST_IN_CHAIN].steps[0][i];
        traps->filter_step.columns[i].before =
            DIV_ROUND_CLOSEST(estimates[LAST_IN_CHAIN].steps[0][i] - second, (s64)later_places);
    }
    return true;
}

static bool measure_callback(struct pt_cpu *cpu, const void *unused, struct pt_calibration_report *reports)
{
    struct pt_traps *traps = &cpu->traps;
    struct pt_trap *const preemptions[SPECIMEN_STEPS] = {NULL, &traps->entry_preemption[PT_CALLBACK]};

    traps->far_stub.is_known = true;
    for (u32 i = 0; i < pt_config.call_counters; i++)
        traps->far_stub.columns[i].before = FAR_STUB_LENGTH * traps->instruction[i];
    return pt_traps_measure_pair(cpu, PT_CALLBACK, PT_IRQS_OFF, reports) &&
           pt_traps_measure_pair(cpu, PT_CALLBACK, PT_IRQS_ON, reports) &&
           (!SEARCHES_FILTER ||
            (measure_filter(traps) && pt_estimate_preemption(pt_callback_specimens[FIRST_IN_CHAIN].call,
                                                             SPECIMEN_STEPS, preemptions)));
}

static int calibrate_callback(u32 mechanisms)
{
    if ((mechanisms & BIT(PT_CALLBACK)) && !callback_is_calibrated)
        pt_calibrate(measure_callback, NULL, PT_CALLBACK);
    callback_is_calibrated = true;
    return 0;
}

const struct pt_attach_method pt_callback_method = {
    .create = create_callback,
    .takes = callback_takes,
    .arm = arm_callback,
    .disarm = disarm_callback,
    .commit = commit_callback,
    .destroy = destroy_callback,
    .holds = callback_holds,
    .calibrate = calibrate_callback,
};

#endif
