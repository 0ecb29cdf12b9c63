// SPDX-License-Identifier: GPL-2.0-only
/* Probes on the kernel's and modules' code. A module's sites attach whenever it is loaded. */
#include "providers/provider.h"

#include "kernel/memory.h"
#include "providers/function/attach.h"
#include "providers/function/locate.h"
#include "providers/function/returns.h"

#include <linux/module.h>
#include <linux/sched/signal.h>

static const struct pt_attach_method *const methods[] = {
#define METHOD(name) &pt_##name##_method,
#include "providers/function/method_table.h"
#undef METHOD
};

#define EACH_METHOD(method) \
    for (const struct pt_attach_method *const *method = methods; method < methods + methods_created; method++)

/* Guards everything here against the module notifier. */
static DEFINE_MUTEX(probes_lock);
static const struct pt_attach_method **site_methods; /* for each site; null while it is not armed */
static size_t methods_created;
static bool has_attached, notified;

static bool is_in_module(const struct pt_live_site *live, const struct module *module)
{
    return live->site->module && strcmp(live->site->module, module->name) == 0;
}

/* Returns an error that ends the run's start. A module that is coming cannot end it. */
static int arm_site(const struct pt_attach_method *method, struct pt_live_site *live,
                    const struct module *coming)
{
    const int error = method->arm(live, coming);
    const bool is_passed_on = error == -EOPNOTSUPP && method != methods[ARRAY_SIZE(methods) - 1];
    const bool awaits_module = error == -ENOENT && live->site->module && !coming;
    /* The result counts those. */
    const bool is_unprobed = live->is_only_in_graph && error != -ENOMEM;

    site_methods[live->index] = error ? NULL : method;
    live->report.refusal = is_passed_on || awaits_module || is_unprobed ? 0 : -error;
    if (coming)
        return 0;
    if (fatal_signal_pending(current))
        return -EINTR;
    return live->report.optional && error != -ENOMEM ? 0 : -live->report.refusal;
}

/* Those of the module that is coming, or with none, all that are not armed yet. */
static int arm_sites(const struct module *coming)
{
    int error = 0;

    EACH_METHOD(method) {
        EACH_SITE_OF(live, PT_FAMILY_FUNCTION)
            if (!error && !site_methods[live->index] && (!coming || is_in_module(live, coming)) &&
                (*method)->takes(live))
                error = arm_site(*method, live, coming);
        error = error ?: (*method)->commit();
        EACH_SITE_OF(live, PT_FAMILY_FUNCTION)
            if (!error && site_methods[live->index] == *method && (*method)->holds && !(*method)->holds(live))
                site_methods[live->index] = NULL;
    }
    return error;
}

static void collect_site(struct pt_live_site *live)
{
    const struct pt_attach_method *method = site_methods[live->index];
    const u64 dropped = method && method->take_dropped ? method->take_dropped(live) : 0;

    if (has_attached)
        atomic64_add(dropped, &live->reentries);
}

static void disarm_site(struct pt_live_site *live)
{
    if (site_methods[live->index])
        site_methods[live->index]->disarm(live);
    site_methods[live->index] = NULL;
}

static int calibrate_all(void)
{
    u32 mechanisms = 0;
    int error = 0;

    EACH_SITE_OF(live, PT_FAMILY_FUNCTION)
        mechanisms |= live->report.mechanisms;
    /* The last way is calibrated first, since the others use its return probes. */
    for (size_t i = methods_created; pt_config.call_counters && !error && i--;)
        error = methods[i]->calibrate ? methods[i]->calibrate(mechanisms) : 0;
    return error;
}

static void collect_all(void)
{
    EACH_SITE_OF(live, PT_FAMILY_FUNCTION)
        collect_site(live);
}

static void refresh_all(void)
{
    EACH_SITE_OF(live, PT_FAMILY_FUNCTION) {
        const struct pt_attach_method *method = site_methods[live->index];

        if (method && method->enable)
            live->report.refusal = -method->enable(live, pt_site_enabled(live->site));
    }
}

static void detach_module(const struct module *module)
{
    EACH_SITE_OF(live, PT_FAMILY_FUNCTION)
        if (is_in_module(live, module))
            disarm_site(live);
    EACH_METHOD(method)
        (*method)->commit();
}

static void module_comes(const struct module *module)
{
    const int error = arm_sites(module) ?: calibrate_all();

    if (error) {
        /* Better no figures than uncorrected ones. */
        EACH_SITE_OF(live, PT_FAMILY_FUNCTION)
            if (is_in_module(live, module))
                live->report.refusal = -error;
        detach_module(module);
    }
    if (has_attached)
        refresh_all();
}

static int on_probed_module(struct notifier_block *block, unsigned long state, void *data)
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
static struct notifier_block module_watch = {.notifier_call = on_probed_module, .priority = -1};

static int attach_functions(void)
{
    int error;

    site_methods = pt_reserve(pt_script.site_count, sizeof(*site_methods));
    if (!site_methods)
        return -ENOMEM;
    error = pt_pools_create();
    while (!error && methods_created < ARRAY_SIZE(methods))
        error = methods[methods_created++]->create();
    error = error ?: PT_FALLIBLE(register_module_notifier(&module_watch));
    notified = !error;
    mutex_lock(&probes_lock);
    error = error ?: arm_sites(NULL);
    error = error ?: calibrate_all();
    mutex_unlock(&probes_lock);
    return error;
}

static void detach_functions(void)
{
    if (!site_methods)
        return;
    if (notified)
        unregister_module_notifier(&module_watch);
    EACH_SITE_OF(live, PT_FAMILY_FUNCTION)
        disarm_site(live);
    while (methods_created)
        methods[--methods_created]->destroy();
    pt_locating_destroy();
    pt_pools_destroy();
    site_methods = NULL;
}

static void refresh_functions(void)
{
    mutex_lock(&probes_lock);
    /* What was missed before the run began is no loss. */
    if (!has_attached)
        collect_all();
    has_attached = true;
    refresh_all();
    mutex_unlock(&probes_lock);
}

static void collect_functions(void)
{
    mutex_lock(&probes_lock);
    if (site_methods)
        collect_all();
    mutex_unlock(&probes_lock);
}

const struct pt_provider pt_function_provider = {.attach = attach_functions,
                                                 .detach = detach_functions,
                                                 .refresh = refresh_functions,
                                                 .collect = collect_functions};
