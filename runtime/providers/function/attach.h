// SPDX-License-Identifier: GPL-2.0-only
/*
 * A way to attach to the kernel's code. provider.c offers each site to every way in turn, the lightest first.
 * Context: process, one at a time.
 */
#pragma once

#include "compat/ftrace.h"
#include "kernel/site.h"

struct module;

struct pt_attach_method {
    int (*create)(void);
    /* Whether it is worth trying to arm the site. */
    bool (*takes)(const struct pt_live_site *live);
    /*
     * Sets the site's address, and its mechanisms by the end of the commit. -EOPNOTSUPP passes the site on to
     * the next way. `coming` is the site's module if that is being loaded now, or else null.
     */
    int (*arm)(struct pt_live_site *live, const struct module *coming);
    void (*disarm)(struct pt_live_site *live);
    /* Completes all arming and disarming at once, and waits for the hits of disarmed sites to end. */
    int (*commit)(void);
    /* In place of the last commit, and even if `create` failed. */
    void (*destroy)(void);

    /* The rest may be null. */

    /* After a commit that may pass sites on to the next way: whether it kept this one. */
    bool (*holds)(const struct pt_live_site *live);
    /* Measures what a hit costs, for those of the mechanisms that are its own and are new. */
    int (*calibrate)(u32 mechanisms);
    /* Spares a site its hits while all of its conditions are false. */
    int (*enable)(struct pt_live_site *live, bool is_wanted);
    /* The hits that the kernel has dropped since this was last asked. */
    u64 (*take_dropped)(struct pt_live_site *live);
};

#define METHOD(name) extern const struct pt_attach_method pt_##name##_method;
#include "providers/function/method_table.h"
#undef METHOD
