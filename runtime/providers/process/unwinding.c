// SPDX-License-Identifier: GPL-2.0-only
/*
 * A return probe replaces a return address on the program's stack. An exception that met one would find no
 * handler, and end the program. So they are all put back as the unwinder starts, and those calls return
 * unseen. The same goes for the calls that a signal interrupts, if its handler's stack lies above theirs: the
 * kernel takes them for dead at the handler's first probed call, and would kill the program at their return.
 */
#include "providers/process/process.h"

#include <linux/mm.h>
#include <linux/sched/signal.h>
#include <linux/sizes.h>
#include <linux/uaccess.h>

#ifdef CONFIG_UPROBES

/* How far above a handler's first probed call its signal's frame is looked for. The search also follows each
 * longjmp, which looks the same. */
#define MAX_HANDLER_DEPTH SZ_64K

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
static void restore_calls(const struct return_instance *call, unsigned long searched)
{
    for (; call; call = call->next) {
        if (call->stack < searched)
            continue;
        if (IS_ENABLED(CONFIG_X86_64))
            restore_between(call->stack, call->stack + sizeof(long), call->orig_ret_vaddr);
        else
            restore_between(searched, call->stack, call->orig_ret_vaddr);
        searched = call->stack;
    }
}

void pt_restore_return_addresses(const struct pt_regs *registers)
{
    restore_calls(current->utask->return_instances, user_stack_pointer((struct pt_regs *)registers));
#ifdef CONFIG_ARM64
    /* A probed function may have jumped to the unwinder. */
    if (current->utask->return_instances && is_trampoline(registers->regs[30]))
        ((struct pt_regs *)registers)->regs[30] = current->utask->return_instances->orig_ret_vaddr;
#endif
}

static bool is_on_stack(const stack_t *stack, unsigned long address)
{
    return address - (unsigned long)stack->ss_sp < stack->ss_size;
}

/* With SS_AUTODISARM the kernel forgets the stack during a handler, so only the signal's frame describes it.
 */
static bool find_signal_stack(unsigned long stack_pointer, stack_t *stack)
{
    *stack = (stack_t){.ss_sp = (void __user *)current->sas_ss_sp, .ss_size = current->sas_ss_size};
    if (is_on_stack(stack, stack_pointer))
        return true;
    for (unsigned long depth = 0; depth < MAX_HANDLER_DEPTH; depth += sizeof(long)) {
        const stack_t __user *saved = (void __user *)(stack_pointer + depth);
        int flags;

        if (get_user(flags, &saved->ss_flags))
            break;
        if ((flags & ~SS_ONSTACK) == SS_AUTODISARM && !copy_from_user(stack, saved, sizeof(*stack)) &&
            is_on_stack(stack, stack_pointer) && is_on_stack(stack, (unsigned long)saved))
            return true;
    }
    return false;
}

/* Where arm64 has saved x29, x30 and sp for a signal, or null. The stack's top has a copy of the first two.
 */
static unsigned long __user *find_interrupted_registers(const stack_t *stack, unsigned long stack_pointer)
{
    unsigned long __user *at =
        (void __user *)round_down((unsigned long)stack->ss_sp + stack->ss_size - 16, 16);
    unsigned long record[2], words[2];

    if (copy_from_user(record, at, sizeof(record)))
        return NULL;
    while ((unsigned long)(at -= 2) > stack_pointer && !copy_from_user(words, at, sizeof(words))) {
        if (words[0] == record[0] && words[1] == record[1] && !get_user(words[0], at + 2) && words[0] &&
            !is_on_stack(stack, words[0]))
            return at;
        if (PAGE_ALIGNED((unsigned long)at))
            cond_resched();
    }
    return NULL;
}

void pt_restore_interrupted_addresses(const struct pt_regs *registers)
{
    const unsigned long in_handler = user_stack_pointer((struct pt_regs *)registers);
    const struct return_instance *call = current->utask->return_instances;
    unsigned long __user *saved = NULL;
    unsigned long stack_pointer = 0;
    stack_t stack;

    if (!find_signal_stack(in_handler, &stack))
        return;
    while (call && is_on_stack(&stack, call->stack))
        call = call->next;
    if (!call || call->stack > (unsigned long)stack.ss_sp)
        return;
    if (IS_ENABLED(CONFIG_ARM64)) {
        saved = find_interrupted_registers(&stack, in_handler);
        if (!saved || get_user(stack_pointer, saved + 2))
            return;
    }
    while (call && call->stack < stack_pointer)
        call = call->next;
    if (call && saved)
        restore_between((unsigned long)(saved + 1), (unsigned long)(saved + 2), call->orig_ret_vaddr);
    restore_calls(call, stack_pointer);
}

#endif
