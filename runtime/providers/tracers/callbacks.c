// SPDX-License-Identifier: GPL-2.0-only
/*
 * Where a tracepoint has another tracer's callback, or more than one of ours, two more are put around them
 * all. What lies between those two is left out. They stay until the run ends, since a task may be switched
 * out between them.
 */
#include "providers/tracers/tracers.h"

#include "kernel/dummy_tracepoint.h"
#include "kernel/hit.h"
#include "kernel/hooks.h"
#include "kernel/memory.h"

#include <linux/module.h>

/* Guards the list of modules, and is held while their tracepoints are looked at. */
static DEFINE_MUTEX(traced_modules_lock);
static struct module **traced_modules;
static bool modules_overflow, is_notified, is_calibrated;

static noinline __noclone void hit_tracer(void (*follow)(struct pt_account *account))
{
    struct pt_hit hit;

    if (!raw_cpu_read(pt_cpus)->account.watching || !pt_hit_begin(&hit))
        return;
    pt_hit_advance_callback(hit.cpu, hit.cpu->traps.tracer_hooks, hit.flags);
    if (hit.cpu->account.watching)
        follow(&hit.cpu->account);
    pt_hit_end(&hit);
}

static void before_callbacks(void *data)
{
    hit_tracer(pt_tracer_enter);
}

static void after_callbacks(void *data)
{
    hit_tracer(pt_tracer_exit);
}

/* Nothing tells how many arguments another tracer's tracepoint has, and this is a common number. */
PT_DEFINE_DUMMY_TRACEPOINT(other, TP_PROTO(long a, long b, long c), TP_ARGS(a, b, c), long a = 0, b = 0,
                           c = 0;
                           PT_KEEP(a); PT_KEEP(b); PT_KEEP(c))

struct callback_count {
    u32 own, others;
    bool is_enclosed; /* by ours: these two, or the hooks on an interrupt */
};

static struct callback_count count_callbacks(struct tracepoint *tracepoint)
{
    struct callback_count count = {};

    preempt_disable();
    for (struct tracepoint_func *each = rcu_dereference_raw(tracepoint->funcs); each && each->func; each++) {
        const bool is_own = within_module((unsigned long)each->func, THIS_MODULE);

        count.own += is_own;
        count.others += !is_own;
        count.is_enclosed |= is_own && (each->prio == PT_FIRST_CALLBACK || each->prio == PT_LAST_CALLBACK);
    }
    preempt_enable();
    return count;
}

static void enclose(struct tracepoint *tracepoint, void *failure)
{
    const struct callback_count count = count_callbacks(tracepoint);
    int error = 0;

    if (count.is_enclosed || (!count.others && count.own < 2))
        return;
    if (!is_calibrated)
        error = pt_calibrate_callbacks(&dummy_other, before_callbacks, after_callbacks, PT_TRACER_HOOKS);
    is_calibrated = !error;
    error = error ?: tracepoint_probe_register_prio(tracepoint, after_callbacks, NULL, PT_LAST_CALLBACK);
    error = error ?: tracepoint_probe_register_prio(tracepoint, before_callbacks, NULL, PT_FIRST_CALLBACK);
    if (error)
        *(int *)failure = error;
}

static void release(struct tracepoint *tracepoint, void *unused)
{
    bool has_first = false, has_last = false;

    preempt_disable();
    for (struct tracepoint_func *each = rcu_dereference_raw(tracepoint->funcs); each && each->func; each++) {
        has_first |= each->func == before_callbacks;
        has_last |= each->func == after_callbacks;
    }
    preempt_enable();
    if (has_first)
        tracepoint_probe_unregister(tracepoint, before_callbacks, NULL);
    if (has_last)
        tracepoint_probe_unregister(tracepoint, after_callbacks, NULL);
}

static void visit_module(struct module *module, void (*visit)(struct tracepoint *tracepoint, void *data),
                         void *data)
{
    for (unsigned int i = 0; module && i < module->num_tracepoints; i++)
        visit(tracepoint_ptr_deref(&module->tracepoints_ptrs[i]), data);
}

/* Those of any run of pmtap are dummies. */
static bool has_real_tracepoints(struct module *module)
{
    return module->num_tracepoints &&
           !str_has_prefix(tracepoint_ptr_deref(&module->tracepoints_ptrs[0])->name, "pmtap_");
}

/* It is also told of the modules that are loaded already, and at the end, that each is going. */
static int on_traced_module(struct notifier_block *block, unsigned long state, void *data)
{
    struct module *module = ((struct tp_module *)data)->mod,
                  *sought = state == MODULE_STATE_GOING ? module : NULL;
    u32 place = 0;

    if (!has_real_tracepoints(module))
        return NOTIFY_DONE;
    mutex_lock(&traced_modules_lock);
    while (place < PT_MAX_FOLLOWED && traced_modules[place] != sought)
        place++;
    if (place == PT_MAX_FOLLOWED) {
        modules_overflow = true;
    } else {
        visit_module(sought, release, NULL);
        traced_modules[place] = sought ? NULL : module;
    }
    mutex_unlock(&traced_modules_lock);
    return NOTIFY_DONE;
}

static struct notifier_block traced_module_notifier = {.notifier_call = on_traced_module};

/* With kCFI, a call through a pointer of another prototype is fatal. */
#define CAN_ENCLOSE (!IS_ENABLED(CONFIG_CFI_CLANG) && !IS_ENABLED(CONFIG_CFI))

int pt_other_callbacks_start(void)
{
    int error;

    if (!CAN_ENCLOSE)
        return 0;
    traced_modules = pt_reserve(PT_MAX_FOLLOWED, sizeof(*traced_modules));
    error =
        traced_modules ? PT_FALLIBLE(register_tracepoint_module_notifier(&traced_module_notifier)) : -ENOMEM;
    is_notified = !error;
    return error;
}

int pt_other_callbacks_follow(void)
{
    int error = modules_overflow ? -E2BIG : 0;

    if (!is_notified)
        return 0;
    for_each_kernel_tracepoint(enclose, &error);
    mutex_lock(&traced_modules_lock);
    for (u32 i = 0; i < PT_MAX_FOLLOWED; i++)
        visit_module(traced_modules[i], enclose, &error);
    mutex_unlock(&traced_modules_lock);
    return error;
}

void pt_other_callbacks_stop(void)
{
    if (!is_notified)
        return;
    unregister_tracepoint_module_notifier(&traced_module_notifier);
    for_each_kernel_tracepoint(release, NULL);
    if (is_calibrated)
        tracepoint_synchronize_unregister();
}
