// SPDX-License-Identifier: GPL-2.0-only
/*
 * Returns, caught by the kernel's kretprobes. No site has a kretprobe of its own. A few are registered,
 * disabled, on code that never runs, and a site's kprobe calls the handler of one to hook its return. So all
 * sites draw on one pool of instances, and the kernel's search for a free one falls between a hit's readings.
 */
#pragma once

#include "kernel/call.h"

#include <linux/kprobes.h>

/* Where the kernel has one list of free instances for all CPUs, there are several, to spread the contention.
 */
struct pt_pool {
    struct kretprobe *stripes;
    u32 stripe_mask;
};

/* The address at which the kernel catches returns. A function that is entered with it was tail-called. */
extern unsigned long pt_return_trampoline;

/* Context: process. The kprobes that use them must be gone before they are destroyed. */
int pt_pools_create(void);
void pt_pools_destroy(void);
/* Null if the site never wants a return. */
const struct pt_pool *pt_pool_of(const struct pt_live_site *live);
const struct pt_pool *pt_shared_pool(void);

/* Context: a hit at a function's entry. It calls pt_call_enter or pt_call_miss. */
void pt_pool_enter(struct pt_cpu *cpu, const struct pt_pool *pool, struct pt_live_site *live,
                   struct pt_regs *registers);
/* The same, where no kprobe has brought the hit about. */
static inline void pt_pool_enter_by_ftrace(struct pt_cpu *cpu, const struct pt_pool *pool,
                                           struct pt_live_site *live, struct pt_regs *registers)
{
    /* This may be inside a kprobe's breakpoint, whose state the kernel would lose at the return. */
    if (IS_ENABLED(CONFIG_KRETPROBE_ON_RETHOOK) && unlikely(cpu->preempt & NMI_MASK))
        pt_call_miss(cpu, live, registers, PT_LOSS_MISSED_RETURNS);
    else
        pt_pool_enter(cpu, pool, live, registers);
}

/* Of the running task. Null if it has none, or if another tracer has hooked a later return. */
struct pt_pair *pt_innermost_pair(void);
