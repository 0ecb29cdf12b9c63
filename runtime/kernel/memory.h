// SPDX-License-Identifier: GPL-2.0-only
/* All that a run allocates. It is counted against MAXMEMORY, and freed together. Context: process. */
#pragma once

#include <linux/numa.h>
#include <linux/types.h>

int pt_memory_open(void);
void pt_memory_close(void);

/* Zeroed, and on cache lines of its own. Null when it is not to be had. */
void *pt_reserve_on(u64 size, int node);

static inline void *pt_reserve(u64 count, u64 size)
{
    return pt_reserve_on(count * size, NUMA_NO_NODE);
}

/* For memory that the kernel allocates for us. */
int pt_memory_charge(u64 size);
u64 pt_memory_used(void);
u64 pt_memory_left(void);
/* The same error, but -EDQUOT for an -ENOMEM that MAXMEMORY caused. */
int pt_memory_blame(int error);
