// SPDX-License-Identifier: GPL-2.0-only
/* kernel.trace. A site's callback is registered only while its module is loaded and a condition holds. */
#include "providers/provider.h"

#include "compat/tracepoint.h"
#include "kernel/calibrate.h"
#include "kernel/hit.h"
#include "kernel/memory.h"

#include <linux/module.h>
#include <linux/stdarg.h>

struct hook {
    struct tracepoint *tracepoint;
    bool registered;
};

/* Guards everything here against the module notifier. */
static DEFINE_MUTEX(tracepoints_lock);
static struct hook *hooks; /* one for each site of any family */
static bool started;

/* It serves every prototype, since both conventions pass a word to a variadic function as to any other. */
static void on_event(void *data, ...)
{
    struct pt_live_site *live = data;
    s64 arguments[PT_MAX_TRACEPOINT_ARGUMENTS];
    int preempt = preempt_count();
    struct pt_hit hit;
    va_list list;

    if (!pt_hit_begin(&hit)) {
        pt_hit_count_reentry(live);
        return;
    }
    va_start(list, data);
    for (u32 i = 0; i < live->site->argument_count; i++)
        arguments[i] = va_arg(list, s64);
    va_end(list);
    hit.cpu->worker.context.arguments = arguments;
    pt_hit_single(hit.cpu, live, NULL, preempt, &hit.cpu->traps[PT_TRACEPOINT][PT_TRAP_SINGLE]);
    pt_hit_end(&hit);
}

/* A tracepoint of our own, to calibrate on: the kernel's way to a callback is the same for all. */
DECLARE_TRACE_EVENT(pmtap_rehearsal, TP_PROTO(long unused), TP_ARGS(unused));
DEFINE_TRACE(pmtap_rehearsal, TP_PROTO(long unused), TP_ARGS(unused));

static void rehearse_tracepoint(void)
{
    trace_pmtap_rehearsal(0);
    barrier();
}

/* What `rehearse` is while its tracepoint is off. */
static void pass_by(void)
{
    asm volatile("nop");
}

static void measure_tracepoint(struct pt_cpu *cpu, u32 mechanism, struct pt_calibration_report *reports)
{
    static struct pt_estimate off, on;

    pt_estimate(&(struct pt_trial){.body = pass_by}, &off);
    pt_estimate(&(struct pt_trial){.body = rehearse_tracepoint}, &on);
    for (u32 i = 0; i < pt_config.call_counters; i++) {
        reports[i] =
            (struct pt_calibration_report){.outer = on.values[i] - off.values[i], .spread = on.spreads[i]};
        cpu->traps[mechanism][PT_TRAP_SINGLE].outer[i] = reports[i].outer;
    }
}

static int calibrate_tracepoints(void)
{
    static const struct pt_calibrator calibrator = {.measure = measure_tracepoint, .copy = pt_copy_traps};
    static const struct pt_site idle_site;
    static struct pt_live_site idle;
    int error;

    if (!pt_config.call_counters)
        return 0;
    pt_site_init_own(&idle, &idle_site);
    error = PT_FALLIBLE(tracepoint_probe_register(&__tracepoint_pmtap_rehearsal, on_event, &idle));
    if (error)
        return error;
    pt_calibrate(&calibrator, PT_TRACEPOINT);
    return tracepoint_probe_unregister(&__tracepoint_pmtap_rehearsal, on_event, &idle);
}

static int set_registered(struct pt_live_site *live, bool wanted)
{
    struct hook *hook = &hooks[live->index];
    int error;

    if (!hook->tracepoint || hook->registered == wanted)
        return 0;
    error = wanted ? PT_FALLIBLE(tracepoint_probe_register(hook->tracepoint, on_event, live))
                   : tracepoint_probe_unregister(hook->tracepoint, on_event, live);
    hook->registered = wanted && !error;
    live->report.refusal = -error;
    return error;
}

static bool is_in(const struct pt_site *site, const struct module *module)
{
    return site->module && module ? strcmp(site->module, module->name) == 0 : !site->module && !module;
}

static void offer(struct tracepoint *tracepoint, void *module)
{
    EACH_SITE_OF(live, PT_FAMILY_TRACEPOINT) {
        if (!is_in(live->site, module) || strcmp(live->site->name, tracepoint->name) != 0)
            continue;
        hooks[live->index].tracepoint = tracepoint;
        if (module)
            set_registered(live, !started || pt_site_enabled(live->site));
    }
}

static void module_goes(const struct module *module)
{
    EACH_SITE_OF(live, PT_FAMILY_TRACEPOINT) {
        if (is_in(live->site, module)) {
            set_registered(live, false);
            hooks[live->index].tracepoint = NULL;
        }
    }
}

/* It is also told of the modules that are loaded already, and at the end, that each is going. */
static int on_module(struct notifier_block *block, unsigned long state, void *data)
{
    struct module *module = ((struct tp_module *)data)->mod;

    mutex_lock(&tracepoints_lock);
    for (unsigned int i = 0; state == MODULE_STATE_COMING && i < module->num_tracepoints; i++)
        offer(tracepoint_ptr_deref(&module->tracepoints_ptrs[i]), module);
    if (state == MODULE_STATE_GOING)
        module_goes(module);
    mutex_unlock(&tracepoints_lock);
    return NOTIFY_DONE;
}

static struct notifier_block notifier = {.notifier_call = on_module};

static int attach_site(struct pt_live_site *live)
{
    /* With kCFI, a call through a pointer of another prototype is fatal. */
    int error = IS_ENABLED(CONFIG_CFI_CLANG) || IS_ENABLED(CONFIG_CFI)  ? -EOPNOTSUPP
                : !live->site->module && !hooks[live->index].tracepoint ? -ENOENT
                                                                        : set_registered(live, true);

    live->report.refusal = -error;
    return live->report.optional && error != -EOPNOTSUPP && error != -ENOMEM ? 0 : error;
}

static int attach_tracepoints(void)
{
    bool any = false;
    int error = 0;

    EACH_SITE_OF(live, PT_FAMILY_TRACEPOINT)
        any = true;
    if (!any)
        return 0;
    hooks = pt_reserve(pt_script.site_count, sizeof(*hooks));
    if (!hooks)
        return -ENOMEM;
    for_each_kernel_tracepoint(offer, NULL);
    EACH_SITE_OF(live, PT_FAMILY_TRACEPOINT)
        error = error ?: attach_site(live);
    return error ?: calibrate_tracepoints() ?: PT_FALLIBLE(register_tracepoint_module_notifier(&notifier));
}

static void detach_tracepoints(void)
{
    if (!hooks)
        return;
    unregister_tracepoint_module_notifier(&notifier);
    module_goes(NULL);
    tracepoint_synchronize_unregister();
    hooks = NULL;
}

static void refresh_tracepoints(void)
{
    mutex_lock(&tracepoints_lock);
    started = true;
    EACH_SITE_OF(live, PT_FAMILY_TRACEPOINT)
        if (hooks[live->index].tracepoint)
            set_registered(live, pt_site_enabled(live->site));
    mutex_unlock(&tracepoints_lock);
}

const struct pt_provider pt_tracepoint_provider = {
    .attach = attach_tracepoints, .detach = detach_tracepoints, .refresh = refresh_tracepoints};
