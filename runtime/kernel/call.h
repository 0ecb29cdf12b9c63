// SPDX-License-Identifier: GPL-2.0-only
/*
 * The one way into a probed call and the one way out, however the site is attached. Both lie inside a hit.
 *
 *                     pt_call_enter
 *          .----------------+------------------.------------------.
 *    nothing wants     only handlers      no other call        another is open,
 *    its return        want it            is open              or it is in an interrupt
 *          |                |                  |                  |
 *          v                v                  v   any other hit  v
 *       DROPPED          FOLLOWED            LONE -------------> OPEN
 *                           |                  |                  |
 *                           |             one step is        the accumulator has
 *                           |              its cost            its cost
 *                           `------------------+------------------'
 *                                        pt_call_return
 *
 * Context: any.
 */
#pragma once

#include "kernel/graph.h"

/* What lives from a function's entry to its return. A struct pt_call and the site's entry data follow. */
struct pt_pair {
    struct pt_live_site *live;
    bool opened;
    u8 quick_columns;     /* the profile's, if a lone return need only record its cost there; or else 0 */
    u8 graph_change;      /* enum pt_graph_change */
    bool awaits_part;     /* see pt_call_continues */
    u32 interrupt_counts; /* the same */
} __aligned(8);

/* Context: process. */
int pt_calls_create(void);

size_t pt_pair_size(const struct pt_live_site *live);

/* False if pt_call_enter is sure to do nothing. */
static inline bool pt_call_is_wanted(const struct pt_cpu *cpu, const struct pt_live_site *live)
{
    return !live->is_only_in_graph || pt_graph_may_descend(cpu, live);
}

/* After pt_hit_advance, and with the CPU's `preempt` set. Returns whether the return is wanted. */
bool pt_call_enter(struct pt_cpu *cpu, struct pt_live_site *live, struct pt_regs *registers,
                   struct pt_pair *pair);
/* The same, when the return cannot be waited for. */
void pt_call_miss(struct pt_cpu *cpu, struct pt_live_site *live, struct pt_regs *registers,
                  enum pt_loss cause);
/* After pt_hit_advance, for a call that will never return. It stays unfinished. */
void pt_call_abandon(struct pt_cpu *cpu, struct pt_pair *pair);
/* In place of pt_hit_advance. */
void pt_call_return(struct pt_cpu *cpu, const struct pt_trap *trap, struct pt_regs *registers,
                    struct pt_pair *pair);

/* For a run that follows no call with counters, and a site that has no parts. */
void pt_call_enter_uncounted(struct pt_cpu *cpu, struct pt_live_site *live, struct pt_pair *pair);
void pt_call_return_uncounted(struct pt_cpu *cpu, struct pt_regs *registers, struct pt_pair *pair);

/*
 * The short cuts for a lone call of a site that has nothing but a bare measure(). Neither needs registers.
 *
 * The caller of the first knows that the run is on, that no call is open, that this is no interrupt and that
 * the task is wanted. It sets the account's `trap`, to a known one, in place of pt_hit_advance. The second is
 * for a pair with so many `quick_columns`, and returns false, having done nothing, where it does not apply.
 */
struct pt_quick_entry {
    struct pt_pair pair;
    struct pt_call_head head;
};

/* False if the site has no such calls. */
bool pt_call_plan_quick(struct pt_live_site *live, struct pt_quick_entry *entry);
void pt_call_enter_quick(struct pt_cpu *cpu, const struct pt_quick_entry *entry, struct pt_pair *pair);
bool pt_call_return_quick(struct pt_cpu *cpu, const struct pt_trap *trap, struct pt_pair *pair, u32 columns);

/*
 * For a site that is a function's part: whether the call is one that has been entered already, at the
 * function's start. `around` is the task's innermost pair, or null.
 */
bool pt_call_continues(const struct pt_cpu *cpu, const struct pt_live_site *part, struct pt_pair *around);
