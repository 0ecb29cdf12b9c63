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

/* What lives from a function's entry to its return. A struct pt_call and the site's entry data follow. */
struct pt_pair {
    u8 mechanism;
    u8 trap; /* enum pt_trap */
    bool opened;
} __aligned(8);

static __always_inline bool pt_hit_take(struct pt_hit *hit, bool settles)
{
    struct pt_cpu *cpu = pt_cpu_claim(&hit->flags);

    if (unlikely(!cpu))
        return false;
    pt_load_begins(cpu);
    if (cpu->account.watching) {
        pt_counters_read(cpu, &cpu->begin);
        if (settles)
            pt_settle(cpu);
    }
    hit->cpu = cpu;
    return true;
}

/* False if the CPU is busy with another hit. */
static __always_inline bool pt_hit_begin(struct pt_hit *hit)
{
    return pt_hit_take(hit, true);
}

/* The same, for a hit that goes on to pt_hit_return_lone. */
static __always_inline bool pt_hit_begin_return(struct pt_hit *hit)
{
    return pt_hit_take(hit, false);
}

/* Books the readings of a hit that leaves no lone call. */
void pt_hit_exclude(struct pt_cpu *cpu);

static __always_inline void pt_hit_end(struct pt_hit *hit)
{
    struct pt_cpu *cpu = hit->cpu;

    pt_load_ends(cpu);
    if (!cpu->account.is_idle) {
        if (likely(cpu->account.watching))
            pt_counters_read(cpu, &cpu->end);
        if (!cpu->account.lone)
            pt_hit_exclude(cpu);
    }
    pt_cpu_release(cpu, hit->flags);
}

/* For a hit that pt_hit_begin turned away. */
void pt_hit_count_reentry(struct pt_live_site *live);

/* Between those two, one of these. `preempt` is the preemption count of the code that was probed. */
void pt_hit_single(struct pt_cpu *cpu, struct pt_live_site *live, struct pt_regs *registers, int preempt,
                   const struct pt_trap_cost *trap);
/* The pair's mechanism is set, and its trap is PT_TRAP_PAIR or PT_TRAP_TAIL. Returns whether the return is
 * wanted. */
bool pt_hit_entry(struct pt_cpu *cpu, struct pt_live_site *live, struct pt_regs *registers, int preempt,
                  struct pt_pair *pair);
void pt_hit_return(struct pt_cpu *cpu, struct pt_live_site *live, struct pt_regs *registers,
                   struct pt_pair *pair);

/* Instead of pt_hit_return and pt_hit_end, if it returns true: the short way for a lone call that is only
 * measured. */
bool pt_hit_return_lone(struct pt_hit *hit, const struct pt_live_site *live, struct pt_pair *pair);

size_t pt_pair_size(const struct pt_live_site *live);

/* All of a hit, between the CPU's claim and its release, in a run where no counter follows calls. */
void pt_hit_uncounted(struct pt_cpu *cpu, struct pt_live_site *live, struct pt_regs *registers);

/* A whole hit of a probe that has no trap to calibrate, such as a timer. */
void pt_fire(struct pt_live_site *live, struct pt_regs *registers);
