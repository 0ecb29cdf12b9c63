// SPDX-License-Identifier: GPL-2.0-only
/*
 * A task may sleep inside the wrapper for ever, and needs the module's code to return to. So the module stays
 * loaded, with nothing attached and nothing reserved, while a task's stack has one of its frames.
 */
#include "providers/function/wrapper.h"

#include <linux/module.h>
#include <linux/sched/signal.h>
#include <linux/workqueue.h>

#ifdef PT_HAS_WRAPPER

enum {
    LONGEST_PAUSE = 8 * HZ
};

/* pmtap-run reads it, and does not wait for them. */
static unsigned int tasks_inside;
module_param(tasks_inside, uint, 0444);

static unsigned long pause_between_searches = 1;

/* The task may be running, or be ending. Its stack is freed only after a grace period. */
static bool has_frame(const struct task_struct *task)
{
    void *stack = READ_ONCE(task->stack);
    unsigned long *end = stack + THREAD_SIZE;

    /* A frame that is there when a task starts to exit is never returned to, and none is made later. */
    if ((task->flags & (PF_KTHREAD | PF_EXITING)) || !stack)
        return false;
    for (unsigned long *word = end - PT_TASK_STACK_FOR_FRAMES / sizeof(*word); word < end; word++)
        if (READ_ONCE_NOCHECK(*word) == pt_frame_seal(word))
            return true;
    return false;
}

static unsigned int count_tasks_inside(void)
{
    struct task_struct *process, *task;
    unsigned int count = 0;

    rcu_read_lock();
    for_each_process_thread(process, task)
        count += has_frame(task);
    rcu_read_unlock();
    WRITE_ONCE(tasks_inside, count);
    return count;
}

static void search_again(struct work_struct *work)
{
    if (count_tasks_inside()) {
        pause_between_searches = min_t(unsigned long, 2 * pause_between_searches, LONGEST_PAUSE);
        schedule_delayed_work(to_delayed_work(work), pause_between_searches);
        return;
    }
    /* The last one has cleared its seal, and may still have a few instructions to go. */
    synchronize_rcu_tasks();
    module_put(THIS_MODULE);
}

static DECLARE_DELAYED_WORK(frame_search, search_again);

void pt_wrapper_await_frames(void)
{
    if (!count_tasks_inside())
        return;
    __module_get(THIS_MODULE);
    schedule_delayed_work(&frame_search, pause_between_searches);
}

void pt_wrapper_exit(void)
{
    cancel_delayed_work_sync(&frame_search);
}

#endif
