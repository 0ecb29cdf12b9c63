// SPDX-License-Identifier: GPL-2.0-only
/*
 * A hit of a probe or a hook, with the readings that keep its cost out of measured calls:
 *
 *     pt_hit_begin, pt_hit_advance, whatever the hit is for, pt_hit_end
 *
 * Calibration takes what lies outside those readings to be the same for every hit of one kind. So a callback
 * does nothing whose length varies before pt_hit_begin or after pt_hit_end, and leaves by one way.
 *
 * Context: any.
 */
#pragma once

#include "kernel/counters.h"
#include "kernel/held_locks.h"
#include "kernel/overload.h"
#include "kernel/profile.h"
#include "kernel/site.h"
#include "kernel/tasks.h"

#include <linux/preempt.h>

/* With PREEMPT_RT a softirq is a task's own work, and can be preempted like any other. */
#define PT_IN_SOFTIRQ (IS_ENABLED(CONFIG_PREEMPT_RT) ? 0 : SOFTIRQ_OFFSET)
#define PT_IN_INTERRUPT (NMI_MASK | HARDIRQ_MASK | PT_IN_SOFTIRQ)

struct pt_regs;

struct pt_hit {
    struct pt_cpu *cpu;
    unsigned long flags;
};

static __always_inline void pt_hit_read(struct pt_cpu *cpu, struct pt_reading *reading)
{
    if (cpu->account.watching)
        pt_counters_read(cpu, reading);
}

/* False if the CPU is busy with another hit. */
static __always_inline bool pt_hit_begin(struct pt_hit *hit)
{
    hit->cpu = pt_cpu_claim(&hit->flags);
    if (unlikely(!hit->cpu))
        return false;
    pt_hit_read(hit->cpu, &hit->cpu->account.begin);
    pt_load_begins(hit->cpu);
    return true;
}

/* In kernel/calibrate.c. */
void pt_trial_log_step(struct pt_cpu *cpu);

static __always_inline void pt_hit_advance(struct pt_cpu *cpu, const struct pt_trap *trap)
{
    const bool took_step = cpu->account.watching;

    if (cpu->account.lone)
        pt_profile_count_lone(cpu);
    pt_account_advance(&cpu->account, pt_trap_for_held_locks(cpu, trap));
    if (took_step && unlikely(cpu->trial_log))
        pt_trial_log_step(cpu);
}

/* What a hit does last before its final reading. */
static __always_inline void pt_hit_settle(struct pt_cpu *cpu)
{
    __this_cpu_write(pt_is_watching, cpu->account.watching);
    pt_load_ends(cpu);
}

static __always_inline void pt_hit_end(struct pt_hit *hit)
{
    /* The compiler must not know, from the way here, whether the account is watching. */
    barrier();
    pt_hit_settle(hit->cpu);
    barrier();
    pt_hit_read(hit->cpu, &hit->cpu->account.end);
    pt_cpu_release(hit->cpu, hit->flags);
}

/* For a hit whose way was longer than its trap's: gives a copy to add to, and then to advance by. `base` may
 * be that copy. */
struct pt_trap_sum *pt_trap_sum_start(struct pt_cpu *cpu, struct pt_trap *base);
void pt_trap_sum_add(struct pt_trap_sum *sum, const struct pt_trap *extra, u32 times_before, u32 times_after);

/* Null if the trap is no such copy. */
static inline const struct pt_trap_sum *pt_trap_sum_of(const struct pt_cpu *cpu, const struct pt_trap *trap)
{
    return trap == &cpu->sums[0].trap ? &cpu->sums[0] : trap == &cpu->sums[1].trap ? &cpu->sums[1] : NULL;
}

/* For a hit that the kernel turned preemption off for. */
static __always_inline struct pt_trap *pt_trap_with_preemption(struct pt_cpu *cpu, struct pt_trap *trap,
                                                               const struct pt_trap *extra)
{
    struct pt_trap_sum *sum;

    if (!IS_ENABLED(CONFIG_PREEMPTION) || likely(!should_resched(PREEMPT_DISABLE_OFFSET)))
        return trap;
    sum = pt_trap_sum_start(cpu, trap);
    pt_trap_sum_add(sum, extra, 0, 1);
    return &sum->trap;
}

/* In place of pt_hit_advance, for a tracepoint's callback. */
static __always_inline void pt_hit_advance_callback(struct pt_cpu *cpu, struct pt_trap states[PT_IRQ_STATES],
                                                    unsigned long flags)
{
    pt_hit_advance(cpu,
                   pt_trap_with_preemption(cpu, pt_trap_for(states, flags), &cpu->traps.callback_preemption));
}

/* Something whose cost is not known has run on this CPU, so the calls that it ran in are unmeasured. */
static __always_inline void pt_spoil_step(void)
{
    WRITE_ONCE(raw_cpu_read(pt_cpus)->account.end.missing, PT_ALL_COUNTERS);
}

/* By the kernel's own count, which knows of an interrupt before its hooks announce it. */
static inline enum pt_level_kind pt_hit_level(const struct pt_cpu *cpu)
{
    return cpu->preempt & NMI_MASK        ? PT_NMI
           : cpu->preempt & HARDIRQ_MASK  ? PT_HARD_INTERRUPT
           : cpu->preempt & PT_IN_SOFTIRQ ? PT_SOFT_INTERRUPT
                                          : PT_TASK;
}

/* An interrupt is nobody's own work, whichever task it came upon. */
static inline bool pt_hit_is_own(const struct pt_cpu *cpu)
{
    return pt_current_is_own() && !(cpu->preempt & PT_IN_INTERRUPT);
}

/* For a hit that pt_hit_begin turned away. */
void pt_hit_count_reentry(struct pt_live_site *live);

/* Runs the handlers of a site's entry or return, if it is armed. */
void pt_hit_run(struct pt_cpu *cpu, const struct pt_live_site *live, const struct pt_dispatch *dispatch,
                struct pt_regs *registers);

/* The same, for a caller that knows it is. */
void pt_hit_run_armed(struct pt_cpu *cpu, const struct pt_live_site *live, const struct pt_dispatch *dispatch,
                      struct pt_regs *registers);

/* A whole hit of a probe that has no trap to calibrate, such as a timer. */
void pt_fire(struct pt_live_site *live, struct pt_regs *registers);
/* The same, where the way to it is inside calls that may be measured, and leaves them unmeasured. */
void pt_fire_uncalibrated(struct pt_live_site *live, struct pt_regs *registers, const s64 *arguments);
