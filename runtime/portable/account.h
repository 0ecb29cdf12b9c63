// SPDX-License-Identifier: GPL-2.0-only
/*
 * What a call costs. This is all of the arithmetic: it is handed readings of one CPU's counters, and never
 * reads one itself.
 *
 * Each task with an open call has a ledger, and so has each level of interrupt on a CPU. A ledger turns the
 * CPU's reading into counts of its own:
 *
 *     raw = reading - offset          a switch or an interrupt moves the offset over what others executed
 *     net = raw - overhead            each probe hit adds its handler, and its calibrated trap, to the
 * overhead
 *
 * A call's cost is the difference of `net` between its entry and its return, less the part of its own trap
 * that lies between those two readings:
 *
 *     trap | begin  handlers  end | step | FUNCTION | trap | begin  handlers  end | resume
 *     outer          read          inner              inner         read           outer
 *
 * `attributed` is the sum of all self costs so far, so its growth during a call is what the measured callees
 * cost. A call therefore holds only numbers, no links, and one that never returns leaves nothing dangling.
 * All sums wrap, and only differences have a meaning.
 *
 * Most calls are lone: no other is open, and nothing happens on their CPU until they return. Such a call is
 * opened with no ledger, and its cost is the difference of two readings. Whatever does happen first settles
 * it, which makes the ledger that the call would have had.
 *
 * Context: any. The caller keeps interrupts off, and other users of the same CPU's account out.
 */
#pragma once

#include "abi/wire.h"

/* Task, softirq, interrupt and NMI, and room for a probed function that outlives its level. */
#define PT_MAX_LEVELS 6
#define PT_MAX_OPEN_ROWS 128
#define PT_NO_ROW 0xffffffffU

enum pt_level_kind {
    PT_TASK,
    PT_SOFT_INTERRUPT,
    PT_HARD_INTERRUPT,
    PT_NMI,
};

/* Interrupts whose ways in and out differ in cost. */
enum pt_source {
    PT_SOFTIRQ,
    PT_DEVICE, /* every hard interrupt that its hook does not tell apart */
    PT_TIMER,
    PT_SOURCE_COUNT,
};

struct pt_reading {
    pt_u32 missing; /* a bit for each counter that is not counting on this CPU */
    pt_u64 ns;
    pt_u64 values[PT_MAX_EVENTS]; /* of the clocks, cpu-ns and wall-ns read `ns`, and offcpu-ns reads 0 */
};

struct pt_rules {
    pt_u32 counters;
    pt_u32 wall_counters, offcpu_counters; /* masks: these do not stop when the task does */
    bool raw, with_interrupts;
};

struct pt_ledger {
    pt_u32 depth; /* open calls */
    pt_u32 path;  /* of the innermost call that is in the profile */
    pt_u32 open_row_count;
    pt_u64 epoch; /* names the outermost open call */
    pt_u64 interrupts, switches;
    pt_u64 gaps; /* readings that lacked a counter */
    pt_u64 suspended_ns, lone_start_ns;
    pt_u32 open_rows[PT_MAX_OPEN_ROWS]; /* each once, to tell recursion */
    struct pt_ledger_column {
        pt_u64 offset, overhead, attributed;
        pt_u64 last_gap;
        pt_u64 last_interrupt[2]; /* `raw` after the last soft and hard one */
    } columns[PT_MAX_EVENTS];     /* last, so that a stored ledger can be cut short */
};

struct pt_level {
    enum pt_level_kind kind;
    bool announced;     /* between the kernel's entry and exit hooks; otherwise a probe hit began it */
    bool watched_below; /* what its probes cost matters to a lower level */
    struct pt_ledger ledger;
};

/* What one kind of hit costs outside its readings. */
struct pt_trap_cost {
    pt_s64 inner[PT_MAX_EVENTS]; /* in the probed call */
    pt_s64 outer[PT_MAX_EVENTS]; /* in a call around it, `inner` included */
    pt_s64 after[PT_MAX_EVENTS]; /* of a tail call: in the calls around its caller only */
};

struct pt_account {
    struct pt_level *top;
    const struct pt_call *lone; /* only ever compared, since its memory may be gone */
    bool is_idle;               /* no call is open, and no level is above the task's */
    bool watching;              /* a hit must take readings */
    pt_u32 excess_levels;       /* announced levels that there was no room for */
    struct pt_rules rules;
    pt_u64 next_epoch;
    pt_s64 after_tails[PT_MAX_EVENTS];
    pt_s64 interrupt_residue[PT_SOURCE_COUNT][PT_MAX_EVENTS];
    pt_s64 switch_residue[PT_MAX_EVENTS];
    pt_s64 lookup_step[PT_MAX_EVENTS];
    struct pt_level levels[PT_MAX_LEVELS];
};

struct pt_call {
    pt_u64 epoch, start_ns, interrupts, switches, gaps;
    pt_u32 depth, open_rows_before;
    pt_u32 row, path, caller_path;
    struct pt_call_column {
        pt_u64 raw, overhead, attributed;
    } columns[];
};

struct pt_cost {
    pt_u32 missing;
    bool outermost; /* no call of the same row is open around it */
    pt_u64 interrupts, switches;
    struct pt_cost_column {
        pt_s64 net;            /* may be negative, through noise */
        pt_u64 raw, all, self; /* `all` is what the rules report, and is never less than its callees' */
    } columns[PT_MAX_EVENTS];
};

void pt_account_init(struct pt_account *account, const struct pt_rules *rules, pt_u32 cpu);

static inline pt_u32 pt_call_size(pt_u32 counters)
{
    return (pt_u32)(sizeof(struct pt_call) + counters * sizeof(struct pt_call_column));
}

/*
 * A hit. `begin` is a fresh reading if the account was watching, and any old one otherwise. If it is watching
 * once the handlers are done, `end` is taken, and only calls whose length never varies may follow it.
 */

/* For a hit on a higher level than the kernel's hooks have announced. */
void pt_account_raise(struct pt_account *account, enum pt_level_kind kind, const struct pt_reading *begin);
/* `row` may be PT_NO_ROW. False, and nothing is opened, when too many rows are open. */
bool pt_call_open(struct pt_account *account, struct pt_call *call, pt_u32 row, pt_u32 path);
/* The same, for an idle account. The hit then takes `end`, which must be left as it is, and excludes nothing.
 */
void pt_call_open_lone(struct pt_account *account, struct pt_call *call, pt_u32 row);
/* Right after any reading but that one, if there is a lone call; unless it is that call's return, which may
 * drop it. */
void pt_account_settle(struct pt_account *account, const struct pt_reading *end);
void pt_call_drop_lone(struct pt_account *account);
/* Before pt_call_close, for a call that was opened lone and then settled. */
void pt_call_complete(const struct pt_account *account, struct pt_call *call);
/* False when the call's ledger was lost. */
bool pt_call_close(struct pt_account *account, const struct pt_call *call, const struct pt_reading *begin,
                   const struct pt_trap_cost *trap, struct pt_cost *cost);
/* Once for each hit, or at the return for a pair. The kernel passed `lookup_steps` other probes to find this
 * one. */
void pt_account_charge(struct pt_account *account, const struct pt_trap_cost *trap, pt_u32 lookup_steps,
                       bool is_tail_call);
/* Ends every hit that took `end`. `call` is the one just opened, or else somewhere harmless to write. */
void pt_account_exclude(struct pt_account *account, const struct pt_reading *begin,
                        const struct pt_reading *end, struct pt_call *call);
/* Drops a raised level that nothing holds any more. */
void pt_account_lower(struct pt_account *account, const struct pt_reading *end);

static inline bool pt_account_must_lower(const struct pt_account *account)
{
    return !account->top->announced && !account->top->ledger.depth;
}

/*
 * Interrupts. The reading must be fresh when the predicate before it holds. While the account is idle the
 * hooks need not report at all, since a hit inside the interrupt raises a level for itself.
 */

static inline bool pt_interrupt_enter_reads(const struct pt_account *account)
{
    return account->top->ledger.depth && !account->rules.with_interrupts;
}
/* `in_softirq` is by the kernel's own count, which starts before its hook does. */
void pt_interrupt_enter(struct pt_account *account, enum pt_source source, bool in_softirq,
                        const struct pt_reading *now);

static inline bool pt_interrupt_exit_reads(const struct pt_account *account)
{
    return account->top != account->levels && account->top[-1].ledger.depth &&
           !account->rules.with_interrupts;
}
void pt_interrupt_exit(struct pt_account *account, enum pt_level_kind kind, const struct pt_reading *now);

/* Context switches, for tasks with an open call. A stored ledger takes pt_ledger_size bytes. */

static inline bool pt_task_has_calls(const struct pt_account *account)
{
    return account->levels[0].ledger.depth;
}

static inline pt_u32 pt_ledger_size(pt_u32 counters)
{
    return (pt_u32)(__builtin_offsetof(struct pt_ledger, columns) +
                    counters * sizeof(struct pt_ledger_column));
}

/* With a null `stored`, the task's open calls are given up. */
void pt_task_suspend(struct pt_account *account, const struct pt_reading *now, struct pt_ledger *stored);
/* In two parts, so that the reading comes after the part whose length varies. */
void pt_task_restore(struct pt_account *account, const struct pt_ledger *stored);
void pt_task_resume(struct pt_account *account, const struct pt_reading *now);
