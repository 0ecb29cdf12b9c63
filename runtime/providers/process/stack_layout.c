// SPDX-License-Identifier: GPL-2.0-only
/*
 * The kernel keeps one list of replaced return addresses for each thread, in the order of their stack
 * pointers. A coroutine's calls come in another order, and may return in another thread. So only the calls on
 * a thread's own stack may have their returns probed, and this file tells which those are.
 */
#include "providers/process/process.h"

#include "kernel/memory.h"

#include <linux/hash.h>
#include <linux/mm.h>
#include <linux/sched/signal.h>
#include <linux/sizes.h>

#ifdef CONFIG_UPROBES

#define LAYOUT_CACHE_BITS 12
/* The kernel maps nothing else this near the first thread's stack, whatever the limit on its size. */
#define MAIN_STACK_GAP SZ_64M
/* In a process's entry, beside the address of its trampoline. */
#define COPIES_STACKS 1UL

/* Written without a lock. An entry that two writers have mixed answers to neither's key. */
static struct layout_entry {
    u64 key_xor_value, value;
} * layout_cache;

int pt_stack_layouts_create(void)
{
    layout_cache = pt_reserve(BIT(LAYOUT_CACHE_BITS), sizeof(*layout_cache));
    return layout_cache ? 0 : -ENOMEM;
}

static u64 layout_key(u64 owner, u64 version)
{
    return ((owner * GOLDEN_RATIO_64 ^ current->self_exec_id) * GOLDEN_RATIO_64 ^ version) * GOLDEN_RATIO_64;
}

static struct layout_entry *layout_entry_of(u64 key)
{
    return &layout_cache[key >> (64 - LAYOUT_CACHE_BITS)];
}

static bool recall_layout(u64 key, unsigned long *value)
{
    const struct layout_entry *entry = layout_entry_of(key);

    *value = READ_ONCE(entry->value);
    return (READ_ONCE(entry->key_xor_value) ^ *value) == key;
}

static void keep_layout(u64 key, unsigned long value)
{
    WRITE_ONCE(layout_entry_of(key)->value, value);
    WRITE_ONCE(layout_entry_of(key)->key_xor_value, key ^ value);
}

static unsigned long thread_pointer(void)
{
#ifdef CONFIG_X86_64
    return current->thread.fsbase;
#else
    return read_sysreg(tpidr_el0);
#endif
}

/* It changes when a library is loaded, and when the kernel maps its trampoline. */
static u64 process_key(void)
{
    return layout_key(current->group_leader->start_time + current->tgid,
                      READ_ONCE(current->mm->exec_vm) + (u64)READ_ONCE(current->mm->uprobes_state.xol_area));
}

static u64 thread_key(void)
{
    return layout_key(current->start_time + current->pid, thread_pointer());
}

/* Greenlets and continuations are frames of the thread's own stack that are copied away, and later back. */
static bool is_stack_copier(const struct file *file)
{
    static const char *const copiers[] = {"greenlet.", "_greenlet.", "libpypy", "libguile-",
                                          "continuation.so"};
    struct name_snapshot name;
    bool is_listed = false;

    take_dentry_name_snapshot(&name, file->f_path.dentry);
    for (size_t i = 0; i < ARRAY_SIZE(copiers); i++)
        is_listed |= str_has_prefix(name.name.name, copiers[i]) != 0;
    release_dentry_name_snapshot(&name);
    return is_listed;
}

/* The kernel does not tell modules where the trampoline is: at the start of a mapping of its own. */
static unsigned long scan_mappings(struct mm_struct *mm)
{
    unsigned long found = 0;

    for (struct vm_area_struct *area = find_vma(mm, 0); area; area = find_vma(mm, area->vm_end)) {
        if (!(area->vm_flags & VM_EXEC))
            continue;
        if (area->vm_file)
            found |= is_stack_copier(area->vm_file) ? COPIES_STACKS : 0;
        else if (area->vm_ops && area->vm_ops->name &&
                 strcmp(area->vm_ops->name(area) ?: "", "[uprobes]") == 0)
            found |= area->vm_start;
    }
    return found;
}

unsigned long pt_trampoline_find(void)
{
    unsigned long found;

    mmap_read_lock(current->mm);
    found = scan_mappings(current->mm);
    mmap_read_unlock(current->mm);
    return found & PAGE_MASK;
}

/* The C libraries put a thread's own data at the top of the mapping that holds its stack. */
static void describe_layout(unsigned long stack_pointer, unsigned long process, unsigned long thread_bottom,
                            struct pt_stack_layout *layout)
{
    const struct mm_struct *mm = current->mm;
    const bool is_inside =
        thread_group_leader(current)
            ? mm->start_stack - stack_pointer <
                  max_t(unsigned long, (mm->stack_vm << PAGE_SHIFT) + SZ_1M, MAIN_STACK_GAP)
            : thread_bottom <= stack_pointer && stack_pointer < thread_pointer();

    layout->trampoline = process & PAGE_MASK;
    layout->is_own = is_inside && !on_sig_stack(stack_pointer) && !(process & COPIES_STACKS);
}

bool pt_stack_layout_recall(unsigned long stack_pointer, struct pt_stack_layout *layout)
{
    unsigned long process, thread_bottom = 0;

    if (!recall_layout(process_key(), &process) ||
        (!thread_group_leader(current) && !recall_layout(thread_key(), &thread_bottom)))
        return false;
    describe_layout(stack_pointer, process, thread_bottom, layout);
    return true;
}

void pt_stack_layout_find(unsigned long stack_pointer, struct pt_stack_layout *layout)
{
    const struct vm_area_struct *area;
    unsigned long process, thread_bottom;

    mmap_read_lock(current->mm);
    if (!recall_layout(process_key(), &process)) {
        process = scan_mappings(current->mm);
        keep_layout(process_key(), process);
    }
    area = find_vma(current->mm, thread_pointer());
    thread_bottom = area ? area->vm_start : ULONG_MAX;
    mmap_read_unlock(current->mm);
    keep_layout(thread_key(), thread_bottom);
    describe_layout(stack_pointer, process, thread_bottom, layout);
}

#endif
