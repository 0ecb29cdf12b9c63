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

#include "kernel/hit.h"

/* What lives from a function's entry to its return. A struct pt_call and the site's entry data follow. */
struct pt_pair {
    struct pt_live_site *live;
    bool opened;
    bool is_quick;        /* if it is still lone at its return, nothing but the profile needs its cost */
    bool awaits_part;     /* see pt_call_continues */
    u32 interrupt_counts; /* the same */
} __aligned(8);

/* Context: process. */
int pt_calls_create(void);

size_t pt_pair_size(const struct pt_live_site *live);

/* After pt_hit_advance, and with the CPU's `preempt` set. Returns whether the return is wanted. */
bool pt_call_enter(struct pt_cpu *cpu, struct pt_live_site *live, struct pt_regs *registers,
                   struct pt_pair *pair);
/* The same, when there is no room to wait for the return. */
void pt_call_miss(struct pt_cpu *cpu, struct pt_live_site *live, struct pt_regs *registers);
/* In place of pt_hit_advance. */
void pt_call_return(struct pt_cpu *cpu, const struct pt_trap *trap, struct pt_regs *registers,
                    struct pt_pair *pair);

/*
 * For a site that is a function's part: whether the call is one that has been entered already, at the
 * function's start. `around` is the task's innermost pair, or null.
 */
bool pt_call_continues(const struct pt_cpu *cpu, const struct pt_live_site *part, struct pt_pair *around);
