// SPDX-License-Identifier: GPL-2.0-only
/* One kprobe, and the way from its trap to a site's handlers. Context: process. */
#pragma once

#include "providers/function/kprobe_table.h"
#include "providers/function/returns.h"

struct pt_probe {
    struct pt_kprobe own;
    struct pt_live_site *live;
    const struct pt_pool *pool; /* null if its return is never wanted */
    bool registered, is_leaving, leaves_jump, follows_landing_pad;
    bool has_other_tracer; /* which has hooked the same function through ftrace */
    unsigned long collected_reentries;
    atomic_long_t faults; /* that the kernel took for missed hits */
};

/* Sets the symbol and offset of a kprobe that is to be on the site. */
int pt_kprobe_aim(struct kprobe *kprobe, struct pt_live_site *live);
/* `place` gives the address, or the symbol and offset. */
int pt_probe_register(struct pt_probe *probe, struct pt_live_site *live, const struct pt_kprobe *place,
                      const struct pt_pool *pool);
/* Those that are leaving, all at once, because each removal waits for an RCU grace period. */
void pt_probes_unregister(struct pt_probe *probes, size_t count);
/* Null unless it is a site's probe in this module. Context: any. */
struct pt_probe *pt_probe_of(struct kprobe *kprobe);
