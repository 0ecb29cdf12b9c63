// SPDX-License-Identifier: GPL-2.0-only
#include "providers/function/locate.h"

#include "arch/arch.h"
#include "compat/ftrace.h"
#include "compat/kprobes.h"
#include "kernel/memory.h"
#include "kernel/symbols.h"
#include "providers/function/kprobe.h"

#include <linux/ftrace.h>
#include <linux/module.h>

enum {
    CALLS_TRIED_TOGETHER = 256
};

struct held_module {
    struct held_module *next;
    const char *name;
    struct module *module; /* null if it is not loaded */
    u32 position;
    bool is_in_graph; /* so it is held until the run ends, and not only while its sites are found */
};

static struct held_module *held_modules;
/* Disabled kprobes, which find an address by name and keep to the kernel's blacklist. */
static struct pt_probe *locators;

static struct held_module *hold_module(const char *name)
{
    struct held_module *held;

    for (held = held_modules; held; held = held->next)
        if (strcmp(held->name, name) == 0)
            return held;
    held = pt_reserve(1, sizeof(*held));
    if (!held)
        return NULL;
    *held = (struct held_module){held_modules, name, pt_module_get(name)};
    return held_modules = held;
}

static int locate_by_kprobe(struct pt_live_site *live, unsigned long *start)
{
    struct pt_kprobe place = {.kprobe.flags = KPROBE_FLAG_DISABLED};
    struct pt_probe *locator;
    int error;

    locators = locators ?: pt_reserve(pt_script.site_count, sizeof(*locators));
    if (!locators)
        return -ENOMEM;
    locator = &locators[live->index];
    error = pt_kprobe_aim(&place.kprobe, live) ?: pt_probe_register(locator, live, &place, NULL);
    if (error)
        return error;
    locator->is_leaving = true;
    *start =
        (unsigned long)locator->own.kprobe.addr - (locator->follows_landing_pad ? PT_LANDING_PAD_SIZE : 0);
    return kprobe_is_on_entry(&locator->own.kprobe) ? 0 : -EOPNOTSUPP;
}

int pt_site_locate(struct pt_live_site *live, const struct module *coming, unsigned long *start)
{
    const struct pt_site *site = live->site;
    const bool is_vetted = site->text.flags & PT_SITE_IS_VETTED;
    struct held_module *held = NULL;
    int error = 0;

    if (is_vetted && !site->module) {
        *start = (unsigned long)PT_ANCHOR + site->text.from_anchor;
        return 0;
    }
    if (site->module && !coming && (is_vetted || live->is_only_in_graph) &&
        !(held = hold_module(site->module)))
        return -ENOMEM;
    if (site->module && live->is_only_in_graph) {
        if (!held || !held->module)
            return -EOPNOTSUPP;
        held->is_in_graph = true;
    }
    if (is_vetted && held && held->module) {
        *start = pt_module_find_next(held->module, site->text.symbol, &held->position) + site->text.offset;
        error = within_module_core(*start, held->module) ? 0 : -EOPNOTSUPP;
    } else {
        error = locate_by_kprobe(live, start);
        /* ftrace's filter would outlast a module's __init code, whose address another module may get. */
        if (!error && site->module && pt_is_init_code(coming, site->module, *start))
            error = -EOPNOTSUPP;
    }
    return error;
}

void pt_locating_done(void)
{
    if (locators)
        pt_probes_unregister(locators, pt_script.site_count);
    /* One that goes now waits in its notifier until the sites are armed, and then disarms them. */
    for (struct held_module **link = &held_modules; *link;) {
        if ((*link)->is_in_graph) {
            link = &(*link)->next;
        } else {
            module_put((*link)->module);
            *link = (*link)->next;
        }
    }
}

void pt_locating_destroy(void)
{
    pt_locating_done();
    locators = NULL;
    for (; held_modules; held_modules = held_modules->next)
        module_put(held_modules->module);
}

#ifdef CONFIG_DYNAMIC_FTRACE

/* The kernel refuses a filter as a whole, and does not say for which address. */
void pt_drop_untraceable(unsigned long *calls, u32 count)
{
    static struct ftrace_ops trial;
    u32 together = CALLS_TRIED_TOGETHER;

    trial = (struct ftrace_ops){};
    for (u32 done = 0; done < count;) {
        together = min(together, count - done);
        if (ftrace_set_filter_ips(&trial, calls + done, together, false, true) != -EINVAL) {
            done += together;
            together = min_t(u32, 2 * together, CALLS_TRIED_TOGETHER);
        } else if (together > 1) {
            together /= 2;
        } else {
            calls[done++] = 0;
        }
        cond_resched();
    }
    ftrace_free_filter(&trial);
}

#endif
