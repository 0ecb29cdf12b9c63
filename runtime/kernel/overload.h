// SPDX-License-Identifier: GPL-2.0-only
/*
 * Ends the run when hits take too much of a CPU. A CPU's `load` counts the ticks of its hits up from minus
 * the threshold, so a hit only has to test its sign; the interval is looked at once the threshold is spent.
 */
#pragma once

#include "arch/ticks.h"
#include "kernel/cpu.h"

/* Context: any, with the CPU claimed. */
void pt_overload_judge(struct pt_cpu *cpu);

static __always_inline void pt_load_begins(struct pt_cpu *cpu)
{
    cpu->hit_start = pt_arch_low_ticks();
}

static __always_inline void pt_load_add(struct pt_cpu *cpu, u64 ticks)
{
    cpu->load += ticks;
    if (unlikely(cpu->load >= 0))
        pt_overload_judge(cpu);
}

static __always_inline void pt_load_ends(struct pt_cpu *cpu)
{
    pt_load_add(cpu, (u32)(pt_arch_low_ticks() - cpu->hit_start));
}
