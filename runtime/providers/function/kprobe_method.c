// SPDX-License-Identifier: GPL-2.0-only
/* Attaches a site by a kprobe of its own, which can be on any instruction. */
#include "providers/function/attach.h"

#include "arch/arch.h"
#include "kernel/memory.h"
#include "providers/function/traps.h"

/* One for each site of any family, then the calibration's. */
static struct pt_probe *site_probes;

static size_t probe_count(void)
{
    return pt_script.site_count + PT_CALIBRATION_PROBES;
}

static int create_kprobes(void)
{
    site_probes = pt_reserve(probe_count(), sizeof(*site_probes));
    return site_probes ? 0 : -ENOMEM;
}

/* A trap in every function would slow the whole machine down many times. */
static bool kprobe_takes(const struct pt_live_site *live)
{
    return !live->is_only_in_graph || live->hides;
}

static int arm_kprobe(struct pt_live_site *live, const struct module *coming)
{
    struct pt_probe *probe = &site_probes[live->index];
    struct pt_kprobe place = {};
    int error =
        pt_kprobe_aim(&place.kprobe, live) ?: pt_probe_register(probe, live, &place, pt_pool_of(live));

    if (error)
        return error;
    live->report.needs_kretprobe = probe->pool != NULL;
    live->address = (unsigned long)probe->own.kprobe.addr;
    live->report.mechanisms |= pt_arch_mechanisms(&probe->own.kprobe);
    return 0;
}

static void disarm_kprobe(struct pt_live_site *live)
{
    site_probes[live->index].is_leaving = true;
}

static int commit_kprobes(void)
{
    pt_probes_unregister(site_probes, probe_count());
    return 0;
}

static void destroy_kprobes(void)
{
    if (!site_probes)
        return;
    for (size_t i = 0; i < probe_count(); i++)
        site_probes[i].is_leaving = true;
    commit_kprobes();
}

static int calibrate_kprobes(u32 mechanisms)
{
    return pt_traps_calibrate(mechanisms, site_probes + pt_script.site_count);
}

static int enable_site_kprobe(struct pt_live_site *live, bool is_wanted)
{
    struct kprobe *kprobe = &site_probes[live->index].own.kprobe;

    if (kprobe_gone(kprobe) || is_wanted == !kprobe_disabled(kprobe))
        return 0;
    return is_wanted ? enable_kprobe(kprobe) : disable_kprobe(kprobe);
}

static u64 take_dropped_hits(struct pt_live_site *live)
{
    struct pt_probe *probe = &site_probes[live->index];
    const unsigned long missed = READ_ONCE(probe->own.kprobe.nmissed);
    /* The kernel's count is not atomic, so it may fall behind. */
    const long dropped =
        max_t(long, missed - atomic_long_read(&probe->faults) - probe->collected_reentries, 0);

    probe->collected_reentries += dropped;
    return dropped;
}

const struct pt_attach_method pt_kprobe_method = {
    .create = create_kprobes,
    .takes = kprobe_takes,
    .arm = arm_kprobe,
    .disarm = disarm_kprobe,
    .commit = commit_kprobes,
    .destroy = destroy_kprobes,
    .calibrate = calibrate_kprobes,
    .enable = enable_site_kprobe,
    .take_dropped = take_dropped_hits,
};
