// SPDX-License-Identifier: GPL-2.0-only
/* What the runtime knows of each site while the module is loaded. */
#pragma once

#include "kernel/session.h"

#include <linux/atomic.h>

/* What a hit runs: its one handler if it has no condition, or else something that goes through its steps. */
struct pt_dispatch {
    void (*run)(struct pt_context *c);
    const struct pt_step *steps;
};

struct pt_live_site {
    const struct pt_site *site;
    const bool *armed;          /* its handlers run only while this holds */
    struct pt_dispatch in, out; /* `out` is for the return */
    u32 index;
    u32 row;           /* of the profile */
    u32 call_size;     /* of its pairs' struct pt_call */
    bool is_selective; /* only the target's calls are measured */
    bool is_part, has_parts;
    bool is_in_graph, hides;    /* see enum pt_function_site_flag */
    bool is_only_in_graph;      /* it has no handler */
    bool measures;              /* an entry handler may call measure(), or a graph may */
    bool measures_all;          /* and that is all that is done there */
    bool always_opens;          /* a return handler wants each call's cost */
    bool is_only_measured;      /* nothing but the profile wants its return */
    bool waits;                 /* a handler needs process context */
    bool measures_with_details; /* it would be `measures_all`, but for them */
    bool has_return_work;       /* `out` does something */
    /* The script's, where the dispatches are those of kernel/details.h. */
    void (*own_in)(struct pt_context *c), (*own_out)(struct pt_context *c);

    /* Hits that no handler saw. Providers add what the kernel counted for them. */
    atomic64_t reentries;
    atomic64_t skipped_measures; /* for want of a lock */
    struct pt_site_report report;
    unsigned long address; /* of a kprobe */
    void *provider;
};

static inline bool pt_site_needs_return(const struct pt_live_site *live)
{
    return live->measures || live->hides || live->has_parts || live->site->return_step_count;
}

static inline bool pt_site_is_armed(const struct pt_live_site *live)
{
    return likely(READ_ONCE(*live->armed));
}

extern struct pt_live_site *pt_sites;

#define EACH_SITE(live) \
    for (struct pt_live_site *live = pt_sites; live < pt_sites + pt_script.site_count; live++)
#define EACH_SITE_OF(live, wanted) \
    EACH_SITE(live)                \
        if (live->site->family == (wanted))

/* Context: process. */
int pt_sites_create(void);
/* For a site that is pmtap's own, and always armed. */
void pt_site_init_own(struct pt_live_site *live, const struct pt_site *site);
/* Whether a condition has changed since this was last asked. */
bool pt_conditions_take_change(void);
bool pt_conditions_changed(void);

/* Context: any. */
bool pt_step_enabled(const struct pt_step *step);
/* False when the conditions of all its probes are, so that it can be disarmed. */
bool pt_site_enabled(const struct pt_site *site);
bool pt_site_has_conditions(const struct pt_site *site);
