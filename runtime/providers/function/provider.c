// SPDX-License-Identifier: GPL-2.0-only
/* Probes on the kernel's and modules' code. A module's sites attach whenever it is loaded. */
#include "providers/provider.h"

#include "arch/arch.h"
#include "kernel/hit.h"
#include "kernel/memory.h"
#include "providers/function/ftrace.h"
#include "providers/function/traps.h"

#include <linux/module.h>
#include <linux/sched/signal.h>

/* Guards everything here against the module notifier. */
static DEFINE_MUTEX(probes_lock);
/* One for each site of any family, then the calibration's. */
static struct pt_probe *probes;
static bool started, notified;

static size_t probe_count(void)
{
    return pt_script.site_count + PT_CALIBRATION_PROBES;
}

/* Once for each site, however often its module comes. The probe points at its name while it is registered. */
static int prepare_site(struct pt_live_site *live)
{
    const struct pt_site *site = live->site;
    const size_t size = strlen(site->module ?: "") + sizeof(":") + strlen(site->symbol);

    live->provider = pt_reserve(1, size);
    if (!live->provider)
        return -ENOMEM;
    snprintf(live->provider, size, "%s%s%s", site->module ?: "", site->module ? ":" : "", site->symbol);
    probes[live->index].live = live;
    return 0;
}

/* The batch is never calibrated, and has no switch for each probe. */
static bool may_batch(const struct pt_live_site *live)
{
    return IS_ENABLED(CONFIG_KPROBES_ON_FTRACE) && !(pt_config.flags & PT_ONLY_KPROBES) &&
           !pt_config.call_counters && !pt_site_needs_return(live) && !live->is_part &&
           !pt_site_has_conditions(live->site);
}

static int attach_site(struct pt_live_site *live)
{
    struct pt_probe *probe = &probes[live->index];
    struct kprobe *kprobe = &probe->own.kprobe;
    const bool waits_for_batch = may_batch(live);
    const struct pt_kprobe place = {.kprobe = {.symbol_name = live->provider,
                                               .offset = live->site->offset,
                                               .flags = waits_for_batch ? KPROBE_FLAG_DISABLED : 0}};
    int error = pt_probe_register(probe, live, &place, pt_pool_of(live));

    live->address = (unsigned long)kprobe->addr;
    if (error)
        return error;
    live->report.mechanisms |= pt_arch_mechanisms(kprobe);
    probe->is_batched = waits_for_batch && kprobe_ftrace(kprobe);
    return waits_for_batch && !probe->is_batched ? enable_kprobe(kprobe) : 0;
}

static int calibrate(void)
{
    u32 mechanisms = 0;

    EACH_SITE_OF(live, PT_FAMILY_FUNCTION)
        mechanisms |= live->report.mechanisms;
    return pt_config.call_counters ? pt_traps_calibrate(mechanisms, probes + pt_script.site_count) : 0;
}

static void collect_probe(struct pt_probe *probe)
{
    const unsigned long reentries = READ_ONCE(probe->own.kprobe.nmissed);

    if (started)
        atomic64_add(reentries - probe->collected_reentries, &probe->live->reentries);
    probe->collected_reentries = reentries;
}

static void collect_all(void)
{
    EACH_SITE_OF(live, PT_FAMILY_FUNCTION)
        if (probes[live->index].registered)
            collect_probe(&probes[live->index]);
}

static void refresh_all(void)
{
    EACH_SITE_OF(live, PT_FAMILY_FUNCTION) {
        struct kprobe *kprobe = &probes[live->index].own.kprobe;
        bool wanted = pt_site_enabled(live->site);

        if (!probes[live->index].registered || probes[live->index].is_batched || kprobe_gone(kprobe) ||
            wanted == !kprobe_disabled(kprobe))
            continue;
        live->report.refusal = wanted ? -enable_kprobe(kprobe) : -disable_kprobe(kprobe);
    }
}

static bool is_in_module(const struct pt_probe *probe, const void *name)
{
    return probe->live->site->module && strcmp(probe->live->site->module, name) == 0;
}

static void detach_module(const struct module *module)
{
    pt_probes_unregister(probes, pt_script.site_count, is_in_module, module->name);
    pt_batch_update();
}

static void module_comes(const struct module *module)
{
    int error;

    EACH_SITE_OF(live, PT_FAMILY_FUNCTION) {
        struct pt_probe *probe = &probes[live->index];

        if (!probe->registered && is_in_module(probe, module->name))
            live->report.refusal = -attach_site(live);
    }
    error = pt_batch_update() ?: calibrate();
    if (error) {
        /* Better no figures than uncorrected ones. */
        EACH_SITE_OF(live, PT_FAMILY_FUNCTION)
            if (is_in_module(&probes[live->index], module->name))
                live->report.refusal = -error;
        detach_module(module);
    }
    if (started)
        refresh_all();
}

static int on_module(struct notifier_block *block, unsigned long state, void *data)
{
    const struct module *module = data;

    mutex_lock(&probes_lock);
    WRITE_ONCE(pt_attaching_task, current);
    if (state == MODULE_STATE_COMING) {
        module_comes(module);
    } else if (state == MODULE_STATE_GOING) {
        collect_all();
        detach_module(module);
    }
    WRITE_ONCE(pt_attaching_task, NULL);
    mutex_unlock(&probes_lock);
    return NOTIFY_DONE;
}

/* After the kernel's own notifier, which loads the module's blacklist. */
static struct notifier_block notifier = {.notifier_call = on_module, .priority = -1};

static int attach_all(void)
{
    EACH_SITE_OF(live, PT_FAMILY_FUNCTION) {
        int error = probes[live->index].registered ? 0 : attach_site(live);

        if (fatal_signal_pending(current))
            return -EINTR;
        /* The module is not loaded yet. */
        if (error == -ENOENT && live->site->module)
            continue;
        live->report.refusal = -error;
        if (error && (!live->report.optional || error == -ENOMEM))
            return error;
    }
    return pt_batch_update() ?: calibrate();
}

static int attach_kprobes(void)
{
    int error;

    probes = pt_reserve(probe_count(), sizeof(*probes));
    if (!probes)
        return -ENOMEM;
    error = pt_pools_create() ?: pt_batch_create(probes, pt_script.site_count);
    EACH_SITE_OF(live, PT_FAMILY_FUNCTION)
        error = error ?: prepare_site(live);
    error = error ?: PT_FALLIBLE(register_module_notifier(&notifier));
    notified = !error;
    mutex_lock(&probes_lock);
    error = error ?: attach_all();
    mutex_unlock(&probes_lock);
    return error;
}

static void detach_kprobes(void)
{
    if (!probes)
        return;
    if (notified)
        unregister_module_notifier(&notifier);
    pt_probes_unregister(probes, probe_count(), NULL, NULL);
    pt_batch_update();
    pt_pools_destroy();
    probes = NULL;
}

static void refresh_kprobes(void)
{
    mutex_lock(&probes_lock);
    /* What was missed before the run began is no loss. */
    if (!started)
        collect_all();
    started = true;
    refresh_all();
    mutex_unlock(&probes_lock);
}

static void collect_kprobes(void)
{
    mutex_lock(&probes_lock);
    if (probes)
        collect_all();
    mutex_unlock(&probes_lock);
}

const struct pt_provider pt_function_provider = {.attach = attach_kprobes,
                                                 .detach = detach_kprobes,
                                                 .refresh = refresh_kprobes,
                                                 .collect = collect_kprobes};
