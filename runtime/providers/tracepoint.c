// SPDX-License-Identifier: GPL-2.0-only
/* kernel.trace. A site's callback is registered only while its module is loaded and a condition holds. */
#include "providers/provider.h"

#include "kernel/dummy_tracepoint.h"
#include "kernel/hit.h"
#include "kernel/memory.h"

#include <linux/kernel.h>
#include <linux/module.h>

struct hook {
    struct tracepoint *tracepoint;
    bool registered;
};

/* Guards everything here against the module notifier. */
static DEFINE_MUTEX(tracepoints_lock);
static struct hook *site_hooks; /* one for each site of any family */
static bool started;

static noinline void run_event(struct pt_cpu *cpu, struct pt_live_site *live, unsigned long flags,
                               va_list *list)
{
    const u32 count = live->site->tracepoint.argument_count;
    s64 arguments[PT_MAX_TRACEPOINT_ARGUMENTS];

    pt_hit_advance_callback(cpu, cpu->traps.tracepoints[max(count, 1U) - 1], flags);
    for (u32 i = 0; i < count; i++)
        arguments[i] = va_arg(*list, s64);
    cpu->preempt = preempt_count();
    cpu->worker.context.arguments = arguments;
    pt_hit_run(cpu, live, &live->in, NULL);
}

/* It serves every prototype, since both conventions pass a word to a variadic function as to any other. */
static void on_event(void *data, ...)
{
    struct pt_hit hit;
    va_list list;

    if (!pt_hit_begin(&hit)) {
        pt_hit_count_reentry(data);
        return;
    }
    va_start(list, data);
    run_event(hit.cpu, data, hit.flags, &list);
    va_end(list);
    pt_hit_end(&hit);
}

// clang-format off
#define ARGUMENTS_1(X) X(a)
#define ARGUMENTS_2(X) ARGUMENTS_1(X), X(b)
#define ARGUMENTS_3(X) ARGUMENTS_2(X), X(c)
#define ARGUMENTS_4(X) ARGUMENTS_3(X), X(d)
#define ARGUMENTS_5(X) ARGUMENTS_4(X), X(e)
#define ARGUMENTS_6(X) ARGUMENTS_5(X), X(f)
#define ARGUMENTS_7(X) ARGUMENTS_6(X), X(g)
#define ARGUMENTS_8(X) ARGUMENTS_7(X), X(h)
#define ARGUMENTS_9(X) ARGUMENTS_8(X), X(i)
#define ARGUMENTS_10(X) ARGUMENTS_9(X), X(j)
#define ARGUMENTS_11(X) ARGUMENTS_10(X), X(k)
#define ARGUMENTS_12(X) ARGUMENTS_11(X), X(l)
#define EACH_COUNT(X) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12)

#define AS_PARAMETER(name) long name
#define AS_ARGUMENT(name) name
#define AS_VARIABLE(name) name = ({ long value; asm volatile("" : "=r"(value)); value; })
#define DEFINE_DUMMY(count)                                                  \
    PT_DEFINE_DUMMY_TRACEPOINT(event_##count, TP_PROTO(ARGUMENTS_##count(AS_PARAMETER)), \
                        TP_ARGS(ARGUMENTS_##count(AS_ARGUMENT)), long ARGUMENTS_##count(AS_VARIABLE))
#define LIST_DUMMY(count) &dummy_event_##count,

EACH_COUNT(DEFINE_DUMMY)
static const struct pt_dummy_tracepoint *const event_dummies[PT_MAX_TRACEPOINT_ARGUMENTS] = {EACH_COUNT(LIST_DUMMY)};
// clang-format on

static int calibrate_tracepoints(void)
{
    static struct pt_site idle_site;
    static struct pt_live_site idle;
    unsigned long tried = 0;
    int error = 0;

    EACH_SITE_OF(live, PT_FAMILY_TRACEPOINT) {
        const u32 count = max(live->site->tracepoint.argument_count, 1U);

        if (error || !pt_config.call_counters || __test_and_set_bit(count, &tried))
            continue;
        idle_site.tracepoint.argument_count = count;
        pt_site_init_own(&idle, &idle_site);
        error = pt_calibrate_callback(event_dummies[count - 1], on_event, &idle, PT_TRACEPOINT);
    }
    return error;
}

static int set_registered(struct pt_live_site *live, bool wanted)
{
    struct hook *hook = &site_hooks[live->index];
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

static void match_sites(struct tracepoint *tracepoint, void *module)
{
    EACH_SITE_OF(live, PT_FAMILY_TRACEPOINT) {
        if (!is_in(live->site, module) || strcmp(live->site->tracepoint.name, tracepoint->name) != 0)
            continue;
        site_hooks[live->index].tracepoint = tracepoint;
        if (module)
            set_registered(live, !started || pt_site_enabled(live->site));
    }
}

static void module_goes(const struct module *module)
{
    EACH_SITE_OF(live, PT_FAMILY_TRACEPOINT) {
        if (is_in(live->site, module)) {
            set_registered(live, false);
            site_hooks[live->index].tracepoint = NULL;
        }
    }
}

/* It is also told of the modules that are loaded already, and at the end, that each is going. */
static int on_module(struct notifier_block *block, unsigned long state, void *data)
{
    struct module *module = ((struct tp_module *)data)->mod;

    mutex_lock(&tracepoints_lock);
    WRITE_ONCE(pt_attaching_task, current);
    for (unsigned int i = 0; state == MODULE_STATE_COMING && i < module->num_tracepoints; i++)
        match_sites(tracepoint_ptr_deref(&module->tracepoints_ptrs[i]), module);
    if (state == MODULE_STATE_GOING)
        module_goes(module);
    WRITE_ONCE(pt_attaching_task, NULL);
    mutex_unlock(&tracepoints_lock);
    return NOTIFY_DONE;
}

static struct notifier_block notifier = {.notifier_call = on_module};

static int attach_site(struct pt_live_site *live)
{
    /* With kCFI, a call through a pointer of another prototype is fatal. */
    int error = IS_ENABLED(CONFIG_CFI_CLANG) || IS_ENABLED(CONFIG_CFI)       ? -EOPNOTSUPP
                : !live->site->module && !site_hooks[live->index].tracepoint ? -ENOENT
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
    site_hooks = pt_reserve(pt_script.site_count, sizeof(*site_hooks));
    if (!site_hooks)
        return -ENOMEM;
    for_each_kernel_tracepoint(match_sites, NULL);
    EACH_SITE_OF(live, PT_FAMILY_TRACEPOINT)
        error = error ?: attach_site(live);
    return error ?: calibrate_tracepoints() ?: PT_FALLIBLE(register_tracepoint_module_notifier(&notifier));
}

static void detach_tracepoints(void)
{
    if (!site_hooks)
        return;
    unregister_tracepoint_module_notifier(&notifier);
    module_goes(NULL);
    tracepoint_synchronize_unregister();
    site_hooks = NULL;
}

static void refresh_tracepoints(void)
{
    mutex_lock(&tracepoints_lock);
    started = true;
    EACH_SITE_OF(live, PT_FAMILY_TRACEPOINT)
        if (site_hooks[live->index].tracepoint)
            set_registered(live, pt_site_enabled(live->site));
    mutex_unlock(&tracepoints_lock);
}

const struct pt_provider pt_tracepoint_provider = {
    .attach = attach_tracepoints, .detach = detach_tracepoints, .refresh = refresh_tracepoints};
