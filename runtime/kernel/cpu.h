// SPDX-License-Identifier: GPL-2.0-only
/* All that a handler needs, reserved before any probe is attached: one set for each CPU. */
#pragma once

#include "kernel/session.h"
#include "kernel/traps.h"
#include "portable/cpu_profile.h"
#include "portable/ring.h"

#include <linux/irqflags.h>
#include <linux/kallsyms.h>
#include <linux/percpu.h>
#include <linux/topology.h>

#define PT_TEXT_ROOM 8192

/* What runs handlers: each CPU has one, and process context shares one more. */
struct pt_worker {
    struct pt_context context;
    struct pt_worker *next;
    int node;
    atomic_t *shard_locks; /* one for each global */
    u32 lock_tries;
    char *print_room; /* for a record that cannot be made in the ring itself */
    struct pt_ring ring;
    bool may_wait, waiting;     /* for room in the ring */
    u32 site;                   /* its own row, at a function's entry; PT_NO_ROW elsewhere */
    u32 row;                    /* what measure() chose, or PT_NO_ROW */
    bool opens_graph;           /* measure_graph() has been called */
    bool is_only_root;          /* and no measure() before it */
    unsigned long program_bias; /* in a probe of a program: how far its file is from where it was linked */
    const struct pt_cost *cost; /* of the call that is returning, or null */
    u64 losses[PT_LOSS_COUNT];
    u64 *user_stack; /* only for a script that reads programs */
    bool user_stack_is_cut;
    u32 user_stack_depth, stack_depth;
    unsigned long stack[PT_MAX_STACK_DEPTH];
    char symbol[KSYM_SYMBOL_LEN];
};

struct pt_cpu {
    bool busy; /* the re-entry guard */
    bool reads_clock, reads_local_clock;
    bool has_untraced_interrupts, met_untraced_interrupt, met_nmi;
    u32 number, untraced_interrupts;
    int preempt;        /* the preemption count of the code that the hit stopped */
    u32 wrapper_frames; /* their bytes, on stacks that are no task's */
    u64 hit_start;
    s64 load;       /* see kernel/overload.h */
    u64 lone_ticks; /* the load of a call that takes the wrapper's short cut, which does not time itself */
    /* 0, unless the running task's calls are known to be wanted: see providers/function/wrapper_hit.c. */
    unsigned long frames_start;
    u64 load_since;
    struct pt_cpu_profile *profile;
    struct pt_live_site *entering;              /* see providers/function/returns.c */
    struct pt_trial_log *trial_log;             /* see kernel/calibrate.c */
    unsigned long event_columns, clock_columns; /* of the counters that follow calls, a bit for each */
    struct perf_event *direct_pair[2];          /* see kernel/counters.h */
    u64 counter_mask;
    u32 direct_counters;
    bool is_calibrated; /* for the way in which it now reads its counters */
    struct perf_event *events[PT_MAX_EVENTS];
    struct pt_worker worker;
    struct pt_account account;
    u64 bases[PT_MAX_EVENTS]; /* what earlier events counted, before the CPU went offline */
    struct pt_cost cost;
    struct pt_pair *spare_pair;
    unsigned long tracer_address; /* of the latest hit of another tracer's probe */
    /* Those that an interrupt is still to run on its way out: see kernel/tracking.c. */
    struct pt_due_softirqs {
        u32 vectors;
        int preempt;
        u64 epoch; /* of the call that it interrupted */
        bool have_begun, is_running_one, may_be_deferred;
    } due_softirqs;
    /* Only in a run with details. */
    struct perf_event *timed_pair[2]; /* see kernel/counters.h */
    struct pt_memo *memos;
    char *text; /* PT_TEXT_ROOM bytes, for one hit's use */
    struct pt_cost_heap *slowest;
    u64 slow_calls_lost, callees_lost;
    struct pt_trap_sum sums[2];
    struct pt_traps traps;
    struct pt_cpu_profile profiles[2];
#ifdef CONFIG_LOCKDEP
    struct pt_traps locked_traps[2]; /* see kernel/held_locks.h */
    struct pt_residue locked_residue;
#endif
};

DECLARE_PER_CPU(struct pt_cpu *, pt_cpus);
/* For the wrapper's gates. The first is set whenever the CPU's account is watching, and the second always. */
DECLARE_PER_CPU(bool, pt_is_watching);
DECLARE_PER_CPU(bool, pt_always);
extern struct pt_worker pt_process_worker;

#define EACH_WORKER(worker) for (struct pt_worker *worker = &pt_process_worker; worker; worker = worker->next)

/* Context: process. */
int pt_cpus_create(void);

static inline struct pt_worker *pt_worker_of(struct pt_context *c)
{
    return container_of(c, struct pt_worker, context);
}

/* As pt_cpu_claim, once interrupts are off. */
static __always_inline struct pt_cpu *pt_cpu_take(struct pt_cpu *cpu)
{
    /* It saves each caller a second test. */
    if (!cpu)
        __builtin_unreachable();
    if (unlikely(cpu->busy))
        return NULL;
    cpu->busy = true;
    barrier();
    return cpu;
}

/*
 * Takes this CPU, with interrupts off, until pt_cpu_release. Null if it is taken: a probe has fired inside a
 * handler, or in an NMI on top of one. Context: any.
 */
static __always_inline struct pt_cpu *pt_cpu_claim(unsigned long *flags)
{
    struct pt_cpu *cpu;

    raw_local_irq_save(*flags);
    cpu = pt_cpu_take(__this_cpu_read(pt_cpus));
    if (unlikely(!cpu))
        raw_local_irq_restore(*flags);
    return cpu;
}

static __always_inline void pt_cpu_release(struct pt_cpu *cpu, unsigned long flags)
{
    barrier();
    cpu->busy = false;
    raw_local_irq_restore(flags);
}
