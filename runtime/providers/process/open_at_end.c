// SPDX-License-Identifier: GPL-2.0-only
/* Finds every task that is in a probed call as the run ends, since nothing will guard its exceptions
 * afterwards. */
#include "providers/process/process.h"

#include <linux/kthread.h>
#include <linux/sched/mm.h>
#include <linux/sched/signal.h>
#include <linux/workqueue.h>

#ifdef CONFIG_UPROBES

struct ending_restoration {
    struct work_struct work;
    pt_function_filter *is_wanted;
    /* The last process's, since the search takes long where there are many threads. */
    pid_t process;
    unsigned long trampoline;
};

/* Returns it held: of those that have open calls, the one with the next higher id. */
static struct task_struct *next_task_with_calls(pid_t after)
{
    struct task_struct *process, *task, *next = NULL;

    rcu_read_lock();
    for_each_process_thread(process, task)
        if (task->pid > after && (!next || task->pid < next->pid) && pt_has_open_calls(task))
            next = task;
    if (next)
        get_task_struct(next);
    rcu_read_unlock();
    return next;
}

static void restore_other_task(struct ending_restoration *ending, struct task_struct *task)
{
    struct mm_struct *mm = get_task_mm(task);

    if (!mm)
        return;
    kthread_use_mm(mm);
    if (task->tgid != ending->process)
        ending->trampoline = pt_trampoline_find();
    ending->process = task->tgid;
    pt_restore_calls(task, ending->trampoline, ending->is_wanted);
    kthread_unuse_mm(mm);
    mmput(mm);
}

/* The second round is for what moved during the first: a fork, or an address between x30 and the stack. */
static void restore_every_task(struct work_struct *work)
{
    struct ending_restoration *ending = container_of(work, struct ending_restoration, work);
    struct task_struct *task;

    for (int round = 0; round < 2; round++) {
        ending->process = 0;
        for (pid_t last = 0; (task = next_task_with_calls(last)); cond_resched()) {
            restore_other_task(ending, task);
            last = task->pid;
            put_task_struct(task);
        }
    }
}

void pt_restore_all_calls(pt_function_filter *is_wanted)
{
    struct ending_restoration ending = {.is_wanted = is_wanted};

    /* Only a thread of the kernel can take on another's memory. */
    INIT_WORK_ONSTACK(&ending.work, restore_every_task);
    queue_work(system_long_wq, &ending.work);
    flush_work(&ending.work);
    destroy_work_on_stack(&ending.work);
}

#endif
