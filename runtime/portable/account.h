// SPDX-License-Identifier: GPL-2.0-only
/*
 * What a call costs. This is all of the arithmetic: it is handed readings of one CPU's counters, and never
 * reads one itself.
 *
 * While a call is open, every hit takes a reading as it begins and another as it ends, be it a probe or one
 * of the hooks on interrupts and context switches. What lies between one hit and the next, less the two
 * calibrated traps, is the kernel's own work. That is a step:
 *
 *     ... end | after | the kernel's work | before | begin   handlers   end | after | ...
 *             `-------------- step, and two traps ---'
 *
 * Each task with an open call has an accumulator that adds up its steps, and so has each level of interrupt.
 * A call costs what its accumulator grew by between its entry and its return. `attributed` is the sum of all
 * self costs so far, so its growth is what the measured callees cost. A call therefore holds only numbers, no
 * links, and one that never returns leaves nothing dangling. All sums wrap, and only differences have a
 * meaning.
 *
 * Context: any. The caller keeps interrupts off, and other users of the same CPU's account out.
 */
#pragma once

#include "abi/wire.h"

/* Task, softirq, interrupt and NMI, and room for probed functions on the way to them. */
#define PT_MAX_LEVELS 6
#define PT_MAX_LOST_ROWS 128
#define PT_NO_ROW 0xffffffffU
#define PT_ALL_COUNTERS 0xffffffffU

enum pt_level_kind {
    PT_TASK,
    PT_SOFT_INTERRUPT,
    PT_HARD_INTERRUPT,
    PT_NMI,
};

struct pt_reading {
    pt_u32 missing; /* a bit for each counter whose value cannot be trusted */
    pt_u64 ns;
    pt_u64 values[PT_MAX_EVENTS]; /* of the clocks, cpu-ns and wall-ns read `ns`, and offcpu-ns reads 0 */
};

/* What one kind of hit costs outside its two readings. Calls that meet an unknown one are unmeasured. */
struct pt_trap {
    bool is_known;
    struct pt_trap_column {
        pt_s64 before, after;
    } columns[PT_MAX_EVENTS];
};

/* The kernel's way into and out of an interrupt, which lies outside the hooks. */
struct pt_residue {
    bool is_known;
    pt_s64 values[PT_MAX_EVENTS];
};

struct pt_rules {
    pt_u32 counters;
    pt_u32 clock; /* the counter that gives a call's start and end */
    bool raw;
    /* Masks of counters. */
    pt_u32 keep_interrupts;
    pt_u32 keep_sleep; /* these go on while the task is switched out */
    pt_u32 from_pmu;
    pt_u32 steady; /* of those: no step leaves them where they were, unless the PMU is disabled */
    pt_u64 least_for_turn[PT_MAX_EVENTS];     /* see pt_account_discount_turn */
    pt_u64 least_for_deferral[PT_MAX_EVENTS]; /* see pt_account_expect_deferral */
};

struct pt_accumulator {
    pt_u32 depth;     /* open calls */
    pt_u32 path;      /* of the innermost call that is in the profile */
    pt_u32 kept_path; /* see pt_kept_path */
    pt_u32 lost_row_count;
    pt_u32 missing;                  /* counters that have failed since the innermost call began */
    pt_u32 tracer_depth;             /* see pt_tracer_enter */
    pt_u32 graph_levels;             /* see kernel/graph.h */
    const struct pt_call *outermost; /* only ever compared, since its memory may be gone */
    pt_u64 epoch;                    /* names that call for good */
    pt_u64 start_ns;                 /* of that call */
    pt_u64 elapsed;                  /* since then, by the rules' clock; but noise never turns this back */
    pt_u64 interrupts, switches;
    pt_u32 turns, deferrals;
    pt_u64 suspended_ns;
    pt_u32 lost_rows[PT_MAX_LOST_ROWS]; /* those of open calls without a path, to tell recursion */
    struct pt_accumulator_column {
        pt_u64 net, attributed, in_interrupts;
        pt_u64 raw, raw_start; /* with the probes; and where the innermost call began */
        pt_u64 net_at_interrupt;
        pt_u64 net_at_tracer, attributed_at_tracer;
    } columns[PT_MAX_EVENTS]; /* last, so that a stored accumulator can be cut short */
};

/*
 * A level begins at the kernel's hook, or at a probed call that the kernel makes on its way there. Only
 * between the hooks is its work taken from the level below: the rest is part of the residue.
 */
struct pt_level {
    enum pt_level_kind kind;
    bool is_between_hooks;
    bool began_in_softirq;
    struct pt_accumulator accumulator;
};

struct pt_account {
    bool watching; /* a call is open, so a hit must take readings */
    bool has_new_call;
    pt_u32 lone_row;
    const struct pt_call *lone; /* only ever compared, since its memory may be gone */
    struct pt_level *top;
    const struct pt_trap *trap; /* of the latest hit */
    struct pt_reading begin, end;
    pt_u32 excess_levels; /* those that there was no room for */
    pt_u64 next_epoch;
    struct pt_rules rules;
    pt_u64 last_begin[PT_MAX_EVENTS];
    struct pt_step_column {
        pt_s64 net, raw;
    } step[PT_MAX_EVENTS]; /* the latest */
    struct pt_level levels[PT_MAX_LEVELS];
    bool deferral_in_short_call;
};

/* Its accumulator as the call found it. That of an outermost call starts from 0, and is not written here. */
struct pt_call {
    struct pt_call_head {
        pt_u32 row, depth;
    } head;
    pt_u64 epoch;
    pt_u32 path, caller_path, caller_missing;
    pt_u16 lost_rows_before;
    bool is_recursive;
    pt_u64 interrupts, switches, elapsed;
    pt_u32 turns, deferrals;
    struct pt_call_column {
        pt_u64 net, attributed, in_interrupts, caller_raw_start;
    } columns[];
};

struct pt_cost {
    pt_u32 missing;
    bool outermost; /* no call of the same row is open around it */
    pt_u64 interrupts, switches;
    pt_u64 start_ns,
        end_ns; /* less the probes since the outermost call began, so callees lie within callers */
    struct pt_cost_column {
        pt_s64 net;            /* may be negative, through noise */
        pt_u64 raw, all, self; /* `all` is what the rules report, and is never less than its callees' */
        pt_u64 in_interrupts;
    } columns[PT_MAX_EVENTS];
};

extern const struct pt_trap pt_no_trap;

void pt_account_init(struct pt_account *account, const struct pt_rules *rules, pt_u32 cpu);

static inline pt_u32 pt_call_size(pt_u32 counters)
{
    return (pt_u32)(sizeof(struct pt_call) + counters * sizeof(struct pt_call_column));
}

/*
 * Every hit starts with this, after it has read `begin` if the account is watching. It ends by reading `end`
 * if the account is watching then. The trap must stay as it is until the next hit has started.
 */
void pt_account_advance(struct pt_account *account, const struct pt_trap *trap);

/* `row` may be PT_NO_ROW. A call is recursive if another of its row is open around it. */
void pt_call_open(struct pt_account *account, struct pt_call *call, pt_u32 row, pt_u32 path,
                  bool is_recursive);
/*
 * For a call whose path is PT_LOST_PATH. `is_on_kept_path` says whether pt_kept_path has its row. False, and
 * nothing is opened, when too many such rows are open.
 */
bool pt_call_open_lost(struct pt_account *account, struct pt_call *call, pt_u32 row, bool is_on_kept_path);

/* The innermost path that was not lost. */
static inline pt_u32 pt_kept_path(const struct pt_accumulator *accumulator)
{
    return accumulator->path == PT_LOST_PATH ? accumulator->kept_path : accumulator->path;
}

/* False when the call's accumulator was lost. */
bool pt_call_close(struct pt_account *account, struct pt_call *call, struct pt_cost *cost);

/*
 * Most calls are lone: no other is open, and no hit comes before their return. The cost is then one step, so
 * the return may drop the call in place of pt_account_advance and pt_call_close. A lone call gets its
 * accumulator only at the next hit.
 */
void pt_call_open_lone(struct pt_account *account, struct pt_call *call, struct pt_call_head head);
void pt_call_drop_lone(struct pt_account *account);

/* Before opening a call in an interrupt that no hook has announced. */
void pt_account_raise(struct pt_account *account, enum pt_level_kind kind, bool in_softirq);
/* After a call's return: drops such a level if nothing holds it any more. */
void pt_account_lower(struct pt_account *account);

/* The hooks on interrupts need not report while the account is not watching. */
struct pt_interrupt {
    enum pt_level_kind kind;
    bool in_softirq;                  /* by the kernel's own count, which starts before its hook does */
    const struct pt_residue *residue; /* may be null */
    /* If it is on the way out of an earlier one, all since then is that way, up to this much. Else null. */
    const struct pt_residue *longest_way;
    /* It came after the last softirq of that way, whose rest has been taken out ahead of time. */
    bool follows_softirqs;
};

void pt_interrupt_enter(struct pt_account *account, const struct pt_interrupt *interrupt);
void pt_interrupt_exit(struct pt_account *account, enum pt_level_kind kind);

/*
 * In a deferral, an interrupt's way out wakes a thread to run the softirqs that are left. No hook shows where
 * that work ends, so it stays in the task's calls. They are too many to leave unmeasured, so the account only
 * records whether one cost less than rules.least_for_deferral for each. A deferral is expected while softirqs
 * are left, and cancelled if the way out runs them after all.
 */
void pt_account_expect_deferral(struct pt_account *account);
void pt_account_cancel_deferral(struct pt_account *account);

/* What runs between these two is another tracer's, and is left out. */
void pt_tracer_enter(struct pt_account *account);
void pt_tracer_exit(struct pt_account *account);

/*
 * An emulator's CPUs may share one count. This takes another CPU's turn out of the present step. Its edges
 * are not known exactly, so a call is measured only if it costs rules.least_for_turn for each such turn.
 */
void pt_account_discount_turn(struct pt_account *account, const pt_u64 *values);

/* Context switches, for tasks with an open call. A stored accumulator takes pt_accumulator_size bytes. */

static inline bool pt_task_has_calls(const struct pt_account *account)
{
    return account->levels[0].accumulator.depth;
}

static inline pt_u32 pt_accumulator_size(pt_u32 counters)
{
    return (pt_u32)(__builtin_offsetof(struct pt_accumulator, columns) +
                    counters * sizeof(struct pt_accumulator_column));
}

/* With a null `stored`, the task's open calls are given up. */
void pt_task_suspend(struct pt_account *account, struct pt_accumulator *stored);
/* `begin` must be fresh, although the account is not watching. */
void pt_task_resume(struct pt_account *account, const struct pt_accumulator *stored);
