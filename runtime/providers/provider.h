// SPDX-License-Identifier: GPL-2.0-only
/* A family of probes. Each operation covers all of the family's sites, and may be null. Context: process. */
#pragma once

#include "kernel/site.h"

struct pt_provider {
    /* When the run is configured, so that a refusal is in the answer. The second undoes even a half of it. */
    int (*create)(void);
    void (*destroy)(void);
    /* Nothing fires yet. A site that is refused says so in its report. */
    int (*attach)(void);
    /* Undoes attach, even one that failed, and waits for handlers that are running. */
    void (*detach)(void);
    /* Arms or disarms each site as pt_site_enabled says: when the run starts, and when a condition changes.
     */
    void (*refresh)(void);
    /* Once, when every family has begun to fire. */
    void (*start)(void);
    /* Moves the kernel's own counts of missed hits into the sites. */
    void (*collect)(void);
    /* Handlers that are due in process context. Context of `is_due`: any. */
    bool (*is_due)(void);
    void (*serve)(void);
};

extern const struct pt_provider pt_function_provider, pt_syscall_provider, pt_timer_provider,
    pt_tick_provider, pt_tracepoint_provider, pt_procfs_provider, pt_perf_provider, pt_netfilter_provider,
    pt_watchpoint_provider, pt_process_provider, pt_running_task_provider;

/* No family, but it lives as they do: it keeps the cost of other tracers' probes out of measured calls. */
extern const struct pt_provider pt_tracer_watch;

struct pt_user_specimens;

/* How the base of the runtime reaches the providers that it can be built without. */
struct pt_extras {
    const struct pt_provider *const *providers;
    size_t provider_count;
    /* Probes in programs are calibrated between the configuration and the start: see abi/user_specimens.h. */
    int (*probe_specimens)(const struct pt_user_specimens __user *specimens);
};

int pt_user_specimens_probe(const struct pt_user_specimens __user *specimens);
