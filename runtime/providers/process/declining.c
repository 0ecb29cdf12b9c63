// SPDX-License-Identifier: GPL-2.0-only
/*
 * Before Linux 6.13 a handler cannot decline the return of one call: the kernel replaces the return address
 * once the handler is over. So that is undone by work which the task does before it goes back to its program.
 */
#include "providers/process/process.h"

#include <linux/delay.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#ifdef CONFIG_UPROBES

/* As a return instance's stack pointer, these make the kernel take it for dead, and for alive. */
#define DEAD_INSTANCE 0UL
#define LIVE_INSTANCE ULONG_MAX

struct declined_return {
    struct callback_head work;
    unsigned long stack_pointer, return_address;
    /* The innermost call on the thread's own stack, which the kernel would free if this stack lay above it.
     */
    struct return_instance *spared;
    unsigned long spared_stack_pointer;
};

static atomic_t pending_declines;
static bool has_declined;

static bool put_return_address_back(const struct declined_return *declined)
{
#ifdef CONFIG_X86_64
    return !put_user(declined->return_address, (unsigned long __user *)declined->stack_pointer);
#else
    struct pt_regs *registers = current_pt_regs();

    /* The kernel may have simulated the first instruction: a call, which sets x30, or a return. */
    if (!PAGE_ALIGNED(registers->regs[30]))
        return false;
    if (registers->pc == registers->regs[30])
        registers->pc = declined->return_address;
    registers->regs[30] = declined->return_address;
    return true;
#endif
}

static void undo_replacement(struct callback_head *work)
{
    struct declined_return *declined = container_of(work, struct declined_return, work);
    /* A task that is exiting has freed its list. */
    struct return_instance *call = current->utask ? current->utask->return_instances : NULL;

    if (call && call->stack == declined->stack_pointer && put_return_address_back(declined)) {
        call->stack = DEAD_INSTANCE;
        call->chained = false;
    }
    if (call && declined->spared)
        declined->spared->stack = declined->spared_stack_pointer;
    kfree(declined);
    atomic_dec(&pending_declines);
}

/* task_work_add is not exported. The task is in a trap, so its list is open, and it needs no waking. */
static void add_own_work(struct callback_head *work)
{
    do
        work->next = READ_ONCE(current->task_works);
    while (cmpxchg(&current->task_works, work->next, work) != work->next);
    set_thread_flag(TIF_NOTIFY_RESUME);
}

void pt_return_decline(struct pt_regs *registers)
{
    struct declined_return *declined = kzalloc(sizeof(*declined), GFP_KERNEL | __GFP_NOFAIL);
    struct return_instance *call = current->utask->return_instances;

    declined->work.func = undo_replacement;
    declined->stack_pointer = user_stack_pointer(registers);
    declined->return_address = pt_user_return_address(registers);
    while (call && call->stack == DEAD_INSTANCE)
        call = call->next;
    /* Another site at this address may have declined already. */
    if (call && call->stack != LIVE_INSTANCE) {
        declined->spared = call;
        declined->spared_stack_pointer = call->stack;
        call->stack = LIVE_INSTANCE;
    }
    atomic_inc(&pending_declines);
    if (!READ_ONCE(has_declined))
        WRITE_ONCE(has_declined, true);
    add_own_work(&declined->work);
}

void pt_declines_await(void)
{
    if (!has_declined)
        return;
    while (atomic_read(&pending_declines))
        msleep(1);
    /* The last one may still have a few of the module's instructions to go. */
    synchronize_rcu_tasks();
    has_declined = false;
}

#endif
