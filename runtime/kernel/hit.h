// SPDX-License-Identifier: GPL-2.0-only
/*
 * A probe hit, from the trap to the handlers and back, with the readings that keep its cost out of measured
 * calls. Calibration takes what lies outside those readings to be the same for every hit of one kind, so
 * nothing before pt_hit_begin's reading or after pt_hit_end's may depend on the site or the script.
 *
 * Context: any.
 */
#pragma once

#include "kernel/counters.h"
#include "kernel/overload.h"
#include "kernel/site.h"

struct pt_regs;

struct pt_hit {
    struct pt_cpu *cpu;
    unsigned long flags;
};

/* What lives from a function's entry to its return. The site's entry data and a struct pt_call follow. */
struct pt_pair {
    u8 mechanism;
    bool is_tail_call, opened;
} __aligned(8);

/* False if the CPU is busy with another hit. */
static __always_inline bool pt_hit_begin(struct pt_hit *hit)
{
    struct pt_cpu *cpu = pt_cpu_claim(&hit->flags);

    if (unlikely(!cpu))
        return false;
    pt_load_begins(cpu);
    if (cpu->account.watching)
        pt_counters_read(cpu, &cpu->begin);
    hit->cpu = cpu;
    return true;
}

static __always_inline void pt_hit_end(struct pt_hit *hit)
{
    struct pt_cpu *cpu = hit->cpu;

    pt_load_ends(cpu);
    if (cpu->account.watching) {
        pt_counters_read(cpu, &cpu->end);
        pt_account_exclude(&cpu->account, &cpu->begin, &cpu->end, cpu->call);
        cpu->call = cpu->spare_call;
    }
    if (unlikely(pt_account_must_lower(&cpu->account)))
        pt_account_lower(&cpu->account, &cpu->end);
    pt_cpu_release(cpu, hit->flags);
}

/* For a hit that pt_hit_begin turned away. */
void pt_hit_count_reentry(struct pt_live_site *live);

/* Between those two, one of these. They are never inlined, so their branches cannot shape the code around
 * them. `preempt` is the preemption count of the code that was probed. */
void pt_hit_single(struct pt_cpu *cpu, struct pt_live_site *live, struct pt_regs *registers, int preempt,
                   const struct pt_trap_cost *trap);
/* The pair's mechanism and is_tail_call are set. Returns whether the return is wanted. */
bool pt_hit_entry(struct pt_cpu *cpu, struct pt_live_site *live, struct pt_regs *registers, int preempt,
                  struct pt_pair *pair);
void pt_hit_return(struct pt_cpu *cpu, struct pt_live_site *live, struct pt_regs *registers,
                   struct pt_pair *pair);

size_t pt_pair_size(const struct pt_live_site *live);

/* A whole hit of a probe that has no trap to calibrate, such as a timer. */
void pt_fire(struct pt_live_site *live, struct pt_regs *registers);
