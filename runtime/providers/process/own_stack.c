// SPDX-License-Identifier: GPL-2.0-only
/*
 * A thread's calls are followed in the order of their stack pointers. A coroutine's come in another order,
 * and may return in another thread. So only those on a thread's own stack are followed, and this file tells
 * which they are.
 */
#include "providers/process/process.h"

#include "kernel/memory.h"

#include <linux/hash.h>
#include <linux/mm.h>
#include <linux/sched/signal.h>
#include <linux/sizes.h>

#ifdef CONFIG_UPROBES

#define STACK_CACHE_BITS 12
/* The kernel maps nothing else this near the first thread's stack, whatever the limit on its size. */
#define MAIN_STACK_GAP SZ_64M

/* Written without a lock. An entry that two writers have mixed answers to neither's key. */
static struct stack_bottom {
    u64 key_xor_address, address;
} * stack_bottoms;

int pt_own_stacks_create(void)
{
    stack_bottoms = pt_reserve(BIT(STACK_CACHE_BITS), sizeof(*stack_bottoms));
    return stack_bottoms ? 0 : -ENOMEM;
}

static unsigned long thread_pointer(void)
{
#ifdef CONFIG_X86_64
    return current->thread.fsbase;
#else
    return read_sysreg(tpidr_el0);
#endif
}

static u64 thread_key(void)
{
    const u64 thread = (current->start_time + current->pid) * GOLDEN_RATIO_64;

    return ((thread ^ current->self_exec_id) * GOLDEN_RATIO_64 ^ thread_pointer()) * GOLDEN_RATIO_64;
}

static struct stack_bottom *stack_bottom_of(u64 key)
{
    return &stack_bottoms[key >> (64 - STACK_CACHE_BITS)];
}

/* The C libraries put a thread's own data at the top of the mapping that holds its stack. */
static bool is_own_stack(unsigned long stack_pointer, unsigned long thread_bottom)
{
    const struct mm_struct *mm = current->mm;
    const bool is_inside =
        thread_group_leader(current)
            ? mm->start_stack - stack_pointer <
                  max_t(unsigned long, (mm->stack_vm << PAGE_SHIFT) + SZ_1M, MAIN_STACK_GAP)
            : thread_bottom <= stack_pointer && stack_pointer < thread_pointer();

    return is_inside && !on_sig_stack(stack_pointer);
}

bool pt_own_stack_recall(unsigned long stack_pointer, bool *is_own)
{
    unsigned long bottom = 0;

    if (!thread_group_leader(current)) {
        const u64 key = thread_key();

        bottom = READ_ONCE(stack_bottom_of(key)->address);
        if ((READ_ONCE(stack_bottom_of(key)->key_xor_address) ^ bottom) != key)
            return false;
    }
    *is_own = is_own_stack(stack_pointer, bottom);
    return true;
}

bool pt_own_stack_has(unsigned long stack_pointer)
{
    const u64 key = thread_key();
    const struct vm_area_struct *area;
    unsigned long bottom;

    mmap_read_lock(current->mm);
    area = find_vma(current->mm, thread_pointer());
    bottom = area ? area->vm_start : ULONG_MAX;
    mmap_read_unlock(current->mm);
    WRITE_ONCE(stack_bottom_of(key)->address, bottom);
    WRITE_ONCE(stack_bottom_of(key)->key_xor_address, key ^ bottom);
    return is_own_stack(stack_pointer, bottom);
}

#endif
