// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "abi/sample.h"

#include <linux/percpu.h>
#include <linux/perf_event.h>

/* It lives on the stack of the overflow handler. */
struct pt_sample {
    const struct perf_event *event;
    const struct perf_sample_data *data;
    const struct pt_regs *registers;
};

DECLARE_PER_CPU(const struct pt_sample *, pt_current_sample);

/* If none is, the CPU does not record the cycles between branches. */
bool pt_any_branch_is_timed(const struct perf_branch_stack *stack);

/*
 * The callers as the PMU's driver saw them, or 0. A precise sample's registers are older than the stack, so
 * they are no place to start a walk. Context: a sample's handler.
 */
u32 pt_sample_stack(unsigned long *stack, u32 room);

/* In library/stack.c: pt_stack_take, but with only the frames that the walk itself finds. */
u32 pt_stack_walk(struct pt_context *c);
