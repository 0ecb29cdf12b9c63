// SPDX-License-Identifier: GPL-2.0-only
/*
 * A return probe replaces a return address on the program's stack. An exception that met one would find no
 * handler, and end the program. So they are put back as an unwinder starts, and as the run ends, and those
 * calls return unseen. On x86-64 the address is at the call's stack pointer. On arm64 it is in x30, until the
 * function stores it somewhere in its own frame.
 */
#include "providers/process/process.h"

#include "arch/arch.h"
#include "kernel/foreign_memory.h"

#include <linux/mm.h>
#include <linux/sched/signal.h>
#include <linux/sched/task_stack.h>
#include <linux/sizes.h>
#include <linux/uaccess.h>

#ifdef CONFIG_UPROBES

/* How much of a frame is searched when the stack pointer does not show where it ends. */
#define LARGEST_FRAME SZ_64K

/* The task's memory is the current one. If the task is another, it may be running, and returning from these
 * calls. */
struct restoration {
    struct task_struct *task;
    unsigned long stack_pointer, trampoline;
    pt_function_filter *is_wanted; /* null for all */
    const struct return_instance *instance;
    struct open_call {
        unsigned long function, stack_pointer, return_address, signed_trampoline;
    } call;
};

/* Another task may free its list at any time. What is read then is wrong, and is_still_open shows it. */
static const struct return_instance *first_instance(const struct task_struct *task)
{
    const struct uprobe_task *state = READ_ONCE(task->utask);

    return state ? (const void *)pt_kernel_word(&state->return_instances) : NULL;
}

#define EACH_INSTANCE(instance, left, task)                                               \
    for (instance = first_instance(task), left = MAX_URETPROBE_DEPTH; instance && left--; \
         instance = (const void *)pt_kernel_word(&instance->next))

static bool is_still_open(const struct restoration *restoration)
{
    const struct return_instance *instance;
    u32 left;

    EACH_INSTANCE(instance, left, restoration->task)
        if (instance == restoration->instance)
            return pt_kernel_word(&instance->stack) == restoration->call.stack_pointer;
    return false;
}

/* On arm64 a function may sign its return address as it starts, and then checks the signature as it returns.
 */
static unsigned long as_signed(const struct task_struct *task, unsigned long address,
                               unsigned long stack_pointer)
{
    return IS_ENABLED(CONFIG_ARM64) ? pt_arch_signed_return(task, address, stack_pointer) : address;
}

static void read_call(struct restoration *restoration, const struct return_instance *instance)
{
    const unsigned long stack_pointer = pt_kernel_word(&instance->stack);

    restoration->instance = instance;
    restoration->call = (struct open_call){
        pt_kernel_word(&instance->func), stack_pointer, pt_kernel_word(&instance->orig_ret_vaddr),
        as_signed(restoration->task, restoration->trampoline, stack_pointer)};
}

/* What to store in place of a word that is the trampoline, signed or not. */
static unsigned long true_address(const struct task_struct *task, const struct open_call *call,
                                  unsigned long word, unsigned long trampoline)
{
    const unsigned long signed_address = as_signed(task, call->return_address, call->stack_pointer);

    if (!IS_ENABLED(CONFIG_ARM64) || word != call->signed_trampoline ||
        signed_address == call->return_address)
        return call->return_address;
    /* A signature may have as few as three bits, so it is often 0, and the word then looks unsigned. */
    return word != trampoline || pt_arch_signs_return(call->function) ? signed_address : call->return_address;
}

static void restore_word(const struct restoration *restoration, unsigned long address, unsigned long word)
{
    const unsigned long replacement =
        true_address(restoration->task, &restoration->call, word, restoration->trampoline);
    struct page *page;

    if (pin_user_pages_fast(address, 1, FOLL_WRITE, &page) != 1)
        return;
    if (is_still_open(restoration))
        cmpxchg((unsigned long *)(page_address(page) + offset_in_page(address)), word, replacement);
    unpin_user_pages_dirty_lock(&page, 1, true);
}

static void restore_between(const struct restoration *restoration, unsigned long start, unsigned long end)
{
    unsigned long word;

    for (unsigned long at = ALIGN(start, sizeof(word));
         at < end && !get_user(word, (unsigned long __user *)at); at += sizeof(word)) {
        if (word == restoration->trampoline || word == restoration->call.signed_trampoline)
            restore_word(restoration, at, word);
        if (PAGE_ALIGNED(at))
            cond_resched();
    }
}

static bool is_call_wanted(const struct restoration *restoration)
{
    return !restoration->is_wanted || restoration->is_wanted(restoration->call.function);
}

#ifdef CONFIG_X86_64

static void restore_task(struct restoration *restoration)
{
    const struct return_instance *instance;
    u32 left;

    EACH_INSTANCE(instance, left, restoration->task) {
        read_call(restoration, instance);
        if (is_call_wanted(restoration))
            restore_between(restoration, restoration->call.stack_pointer,
                            restoration->call.stack_pointer + sizeof(long));
    }
}

#else

/* Runs on the task's CPU, so the task is not in its program, and its registers are saved. Another task's
 * memory may be the current one there, so the filter cannot be asked. */
static void restore_link_register(void *argument)
{
    struct restoration *restoration = argument;
    struct pt_regs *registers = task_pt_regs(restoration->task);
    const struct open_call *call = &restoration->call;
    const struct return_instance *instance;
    u32 left;

    restoration->stack_pointer = registers->sp;
    EACH_INSTANCE(instance, left, restoration->task) {
        read_call(restoration, instance);
        if (restoration->call.stack_pointer < registers->sp)
            continue;
        if (is_still_open(restoration) && cmpxchg(&registers->regs[30], restoration->trampoline,
                                                  call->return_address) != restoration->trampoline)
            cmpxchg(&registers->regs[30], call->signed_trampoline,
                    as_signed(restoration->task, call->return_address, call->stack_pointer));
        return;
    }
}

/* Where the innermost frame may start. False if the task is on another stack than this call. */
static bool find_frame_start(const struct restoration *restoration, unsigned long *start)
{
    const unsigned long in_use = restoration->stack_pointer, end = restoration->call.stack_pointer;
    const struct vm_area_struct *area;
    bool is_here;

    mmap_read_lock(current->mm);
    area = find_vma(current->mm, end - 1);
    is_here = area && area->vm_start <= in_use && in_use < area->vm_end &&
              in_use - restoration->task->sas_ss_sp >= restoration->task->sas_ss_size;
    *start = is_here ? in_use : area ? max(area->vm_start, end - LARGEST_FRAME) : end;
    mmap_read_unlock(current->mm);
    return is_here;
}

static void restore_task(struct restoration *restoration)
{
    struct task_struct *task = restoration->task;
    const struct return_instance *instance;
    unsigned long searched = 0;
    u32 left;

    /* A task that has its memory has its kernel stack too. */
    task_lock(task);
    if (task->mm)
        smp_call_function_single(task_cpu(task), restore_link_register, restoration, true);
    task_unlock(task);
    EACH_INSTANCE(instance, left, task) {
        read_call(restoration, instance);
        if (!restoration->call.stack_pointer)
            continue;
        /* A signal may have come while the address was in x30. */
        if (!searched && !find_frame_start(restoration, &searched) && is_call_wanted(restoration) &&
            restoration->stack_pointer - task->sas_ss_sp < task->sas_ss_size)
            restore_between(restoration, restoration->stack_pointer, task->sas_ss_sp + task->sas_ss_size);
        if (is_call_wanted(restoration))
            restore_between(restoration, searched, restoration->call.stack_pointer);
        searched = max(searched, restoration->call.stack_pointer);
    }
}

#endif

bool pt_has_open_calls(const struct task_struct *task)
{
    return first_instance(task);
}

void pt_restore_calls(struct task_struct *task, unsigned long trampoline, pt_function_filter *is_wanted)
{
    if (trampoline && pt_has_open_calls(task))
        restore_task(&(struct restoration){.task = task, .trampoline = trampoline, .is_wanted = is_wanted});
}

void pt_restore_dropped_call(const struct pt_user_entry *entry, unsigned long trampoline)
{
#ifdef CONFIG_X86_64
    unsigned long __user *at = (void __user *)entry->stack_pointer;
    unsigned long word;

    if (!copy_from_user_nofault(&word, at, sizeof(word)) && word == trampoline)
        copy_to_user_nofault(at, &entry->return_address, sizeof(word));
#else
    /* Nothing shows where the frame ends, so the address is known by the caller's x29, which is stored with
     * it. */
    unsigned long words[32 + 1] = {};
    const unsigned long size = sizeof(words) - sizeof(long);
    const struct open_call call = {entry->function, entry->stack_pointer, entry->return_address,
                                   as_signed(current, trampoline, entry->stack_pointer)};

    for (unsigned long start = round_down(entry->stack_pointer - 1, size);
         entry->stack_pointer - start < LARGEST_FRAME; start -= size) {
        words[ARRAY_SIZE(words) - 1] = words[0];
        if (copy_from_user_nofault(words, (void __user *)start, size))
            return;
        for (u32 i = 1; i < ARRAY_SIZE(words) && start + i * sizeof(long) < entry->stack_pointer; i++) {
            if ((words[i] == trampoline || words[i] == call.signed_trampoline) &&
                words[i - 1] == entry->frame_pointer) {
                const unsigned long address = true_address(current, &call, words[i], trampoline);

                copy_to_user_nofault((unsigned long __user *)start + i, &address, sizeof(address));
            }
        }
    }
#endif
}

#endif
