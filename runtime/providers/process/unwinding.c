// SPDX-License-Identifier: GPL-2.0-only
/*
 * A return probe replaces a return address on the program's stack. An exception that met one would find no
 * handler, and end the program. So they are all put back as the unwinder starts, and those calls return
 * unseen.
 */
#include "providers/process/process.h"

#include <linux/mm.h>
#include <linux/uaccess.h>

#ifdef CONFIG_UPROBES

/* The kernel does not tell modules where it is: at the start of a mapping of its own. */
static bool is_trampoline(unsigned long address)
{
    const struct vm_area_struct *area;
    const char *name = NULL;

    if (!address || !PAGE_ALIGNED(address))
        return false;
    mmap_read_lock(current->mm);
    area = find_vma(current->mm, address);
    if (area && area->vm_start == address && !area->vm_file && area->vm_ops && area->vm_ops->name)
        name = area->vm_ops->name((struct vm_area_struct *)area);
    mmap_read_unlock(current->mm);
    return name && strcmp(name, "[uprobes]") == 0;
}

static void restore_between(unsigned long start, unsigned long end, unsigned long original)
{
    unsigned long word;

    for (unsigned long __user *at = (void __user *)start; (unsigned long)at < end && !get_user(word, at);
         at++) {
        if (is_trampoline(word))
            put_user(original, at);
        if (PAGE_ALIGNED((unsigned long)at))
            cond_resched();
    }
}

/* On arm64 a function stores its return address somewhere in its own frame. */
void pt_restore_return_addresses(const struct pt_regs *registers)
{
    unsigned long searched = user_stack_pointer((struct pt_regs *)registers);

    for (const struct return_instance *call = current->utask->return_instances; call; call = call->next) {
        if (call->stack < searched)
            continue;
        if (IS_ENABLED(CONFIG_X86_64))
            restore_between(call->stack, call->stack + sizeof(long), call->orig_ret_vaddr);
        else
            restore_between(searched, call->stack, call->orig_ret_vaddr);
        searched = call->stack;
    }
#ifdef CONFIG_ARM64
    /* A probed function may have jumped to the unwinder. */
    if (current->utask->return_instances && is_trampoline(registers->regs[30]))
        ((struct pt_regs *)registers)->regs[30] = current->utask->return_instances->orig_ret_vaddr;
#endif
}

#endif
