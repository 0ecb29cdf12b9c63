// SPDX-License-Identifier: GPL-2.0-only
/* The running task's cgroup, in the unified hierarchy. Context: any, with the CPU claimed. */
#pragma once

#include "kernel/cpu.h"

#include <linux/cgroup.h>

/* It is never used again for another. */
static __always_inline u64 pt_cgroup_id(void)
{
#ifdef CONFIG_CGROUPS
    return cgroup_id(rcu_dereference_raw(current->cgroups)->dfl_cgrp);
#else
    return 0;
#endif
}

/* In the CPU's `text`. Null if it is longer than PT_CGROUP_PATH_SIZE. */
const char *pt_cgroup_path(struct pt_cpu *cpu);
/* Whether it is that of --cgroup, or lies below it. */
bool pt_cgroup_is_selected(struct pt_cpu *cpu);
