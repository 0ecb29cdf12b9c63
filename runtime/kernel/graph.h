// SPDX-License-Identifier: GPL-2.0-only
/*
 * measure_graph() makes a call a root. Every function that can be is attached, and is measured only when it
 * runs under a root. The running task's accumulator says whether it does, in `graph_levels`:
 *
 *     0                  outside any root
 *     1                  under a root, but too deep
 *     more               under a root; each call goes one level down
 *     with PT_HIDDEN     under a function that the graph leaves out
 *
 * So the state follows the task through sleeps and moves, and an interrupt starts outside.
 *
 * Context: a hit, after pt_hit_advance and with the CPU's `preempt` set.
 */
#pragma once

#include "kernel/hit.h"

#define PT_HIDDEN 0x80000000U

/* What a call does to `graph_levels`, and its return undoes. */
enum pt_graph_change {
    PT_NO_CHANGE,
    PT_OPENS_ROOT,
    PT_DESCENDS,
    PT_HIDES,
};

static inline u32 pt_graph_levels(const struct pt_cpu *cpu, const struct pt_live_site *live)
{
    /* The kernel's way out of an interrupt is hidden from a point at which it still counts the interrupt. */
    return !live->hides && pt_hit_level(cpu) > cpu->account.top->kind
               ? 0
               : cpu->account.top->accumulator.graph_levels;
}

static inline bool pt_graph_may_descend(const struct pt_cpu *cpu, const struct pt_live_site *live)
{
    return (s32)pt_graph_levels(cpu, live) > 1;
}

/* `row` is the one that the site's handlers chose, or PT_NO_ROW. It becomes the one to open. */
enum pt_graph_change pt_graph_choose(struct pt_cpu *cpu, const struct pt_live_site *live, u32 *row);
/* Once the call is open, if it has a row. */
void pt_graph_enter(struct pt_cpu *cpu, enum pt_graph_change change);
/* Once it is closed. */
void pt_graph_return(struct pt_cpu *cpu, enum pt_graph_change change);
