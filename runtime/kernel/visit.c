// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/visit.h"

#include <linux/completion.h>
#include <linux/kthread.h>
#include <linux/sched.h>
#include <linux/sched/task.h>

#define VISIT_PATIENCE (HZ / 2)

static struct {
    void (*function)(void *data);
    void *data;
    struct completion is_over;
    unsigned long progress;
    bool is_abandoned;
} visit;

bool pt_visit_goes_on(void)
{
    WRITE_ONCE(visit.progress, visit.progress + 1);
    return !READ_ONCE(visit.is_abandoned);
}

static int run_visit(void *unused)
{
    if (pt_visit_goes_on())
        visit.function(visit.data);
    complete(&visit.is_over);
    return 0;
}

/* The only CPU has nowhere to send the thread, and whatever holds it holds this task too. */
static bool wait_for_visit(void)
{
    unsigned long seen;

    do {
        seen = READ_ONCE(visit.progress);
        if (wait_for_completion_timeout(&visit.is_over, VISIT_PATIENCE))
            return true;
    } while (READ_ONCE(visit.progress) != seen || num_online_cpus() == 1);
    return false;
}

/* A thread of its own, since a workqueue's worker cannot be taken off its CPU. */
bool pt_visit(u32 cpu, void (*function)(void *data), void *data)
{
    struct task_struct *thread = kthread_create(run_visit, NULL, "pmtap/%u", cpu);
    bool is_done;

    if (IS_ERR(thread))
        return false;
    visit.function = function;
    visit.data = data;
    visit.is_abandoned = false;
    init_completion(&visit.is_over);
    get_task_struct(thread);
    /* Ordinary tasks, however many, must not pass for one that holds the CPU. */
    set_user_nice(thread, MIN_NICE);
    /* Since Linux 6.14 a thread that is not bound takes its own affinity when it starts. */
    kthread_bind(thread, cpu);
    wake_up_process(thread);
    is_done = wait_for_visit();
    WRITE_ONCE(visit.is_abandoned, !is_done);
    /* Even to exit it needs a CPU, and this one has just shown that it has time. */
    set_cpus_allowed_ptr(thread, cpumask_of(raw_smp_processor_id()));
    kthread_stop(thread);
    put_task_struct(thread);
    return is_done;
}
