// SPDX-License-Identifier: GPL-2.0-only
/* One kprobe or kretprobe, and the way from its traps to a site's handlers. Context: process. */
#pragma once

#include "kernel/site.h"

#include <linux/kprobes.h>

struct pt_probe {
    struct kretprobe kretprobe; /* a probe with no return uses only its `kp` */
    struct pt_live_site *live;
    bool has_return, registered, leaves_jump;
    bool is_batched; /* see batch.h */
    struct hlist_node in_batch;
    u32 probes_ahead; /* scratch, for lookup.c */
    unsigned long collected_reentries;
    int collected_misses;
};

/* The address at which the kernel catches returns. A function that is entered with it was tail-called. */
extern unsigned long pt_return_trampoline;

/* `place` gives the address, or the symbol and offset. `max_active` of 0 asks for no return probe. */
int pt_probe_register(struct pt_probe *probe, struct pt_live_site *live, const struct kprobe *place,
                      int max_active);
/* All at once, because each removal waits for an RCU grace period. Those that are not registered are passed
 * over. */
void pt_probes_unregister(struct pt_probe *probes, size_t count,
                          bool (*chosen)(const struct pt_probe *probe, const void *data), const void *data);
