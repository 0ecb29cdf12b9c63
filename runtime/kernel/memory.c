// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/memory.h"

#include "kernel/session.h"

#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

/* Some CPUs fetch cache lines in pairs. */
#define BLOCK_ALIGNMENT 128

struct block {
    struct block *older;
} __aligned(BLOCK_ALIGNMENT);

/* A module that arrives may need memory while the run starts. */
static DEFINE_MUTEX(memory_lock);
static struct block *newest_block;
static u64 memory_used, memory_budget, memory_spare;
static bool over_budget;

int pt_memory_open(void)
{
    const u64 available = (u64)si_mem_available() * PAGE_SIZE;

    /* Whatever the user allows, a script must not wake the OOM killer. */
    memory_spare = available - available / 8;
    memory_budget = pt_script.limits.max_memory ?: available / 2;
    memory_used = 0;
    over_budget = false;
    return 0;
}

void pt_memory_close(void)
{
    while (newest_block) {
        struct block *block = newest_block;

        newest_block = block->older;
        kvfree(block);
    }
}

int pt_memory_charge(u64 size)
{
    bool fits;

    mutex_lock(&memory_lock);
    fits = size <= pt_memory_left();
    if (fits)
        memory_used += size;
    else
        over_budget = memory_budget <= memory_spare;
    mutex_unlock(&memory_lock);
    return PT_FALLIBLE(fits ? 0 : -ENOMEM);
}

void *pt_reserve_on(u64 size, int node)
{
    const gfp_t flags = GFP_KERNEL | __GFP_ZERO | __GFP_NOWARN;
    struct block *block;

    size = sizeof(*block) + ALIGN(size, BLOCK_ALIGNMENT);
    if (pt_memory_charge(size))
        return NULL;
    block = size <= INT_MAX ? kvmalloc_node(size, flags, node) : __vmalloc(size, flags);
    if (!block)
        return NULL;
    mutex_lock(&memory_lock);
    block->older = newest_block;
    newest_block = block;
    mutex_unlock(&memory_lock);
    return block + 1;
}

u64 pt_memory_used(void)
{
    return READ_ONCE(memory_used);
}

u64 pt_memory_left(void)
{
    return min(memory_budget, memory_spare) - pt_memory_used();
}

int pt_memory_blame(int error)
{
    return error == -ENOMEM && over_budget ? -EDQUOT : error;
}
