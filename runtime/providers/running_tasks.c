// SPDX-License-Identifier: GPL-2.0-only
/*
 * process.begin for tasks that are running already: see abi/stand_in.h. They are listed once the other probes
 * fire, so that none is missed. A task may then reach a begin or an end of its own before its turn. Whichever
 * site gets to the task's record first has its begin.
 */
#include "providers/provider.h"

#include "abi/stand_in.h"
#include "kernel/foreign_memory.h"
#include "kernel/handlers.h"
#include "kernel/programs.h"
#include "kernel/task_slots.h"
#include "kernel/tasks.h"

#include <linux/cred.h>
#include <linux/delay.h>
#include <linux/kthread.h>
#include <linux/sched/mm.h>
#include <linux/sched/signal.h>
#include <linux/sched/task_stack.h>

enum {
    STAND_IN_WAIT_US = 10000, /* as for a global's lock */
    EXEC_WAIT_MS = 100,
};

struct task_begin {
    const struct pt_site *site; /* null until it has fired */
    /* These tell a later program of the task, and a later task at its address. They are only compared. */
    const struct mm_struct *memory;
    u64 start_time;
    struct task_struct *listed; /* held until its turn */
    struct task_begin *next;
};

struct pt_stand_in pt_stand_in;

static struct pt_live_site *stand_in_site;
static struct pt_task_slots task_begins;
static arch_spinlock_t task_begins_lock = __ARCH_SPIN_LOCK_UNLOCKED; /* no tracer can see this kind */
static bool are_tasks_listed;

/* Returns the site that has the begin of this program of the task, or null. Context: any, with the CPU
 * claimed. */
static const struct pt_site *settle_begin(const struct task_struct *task, const struct pt_site *site,
                                          bool is_new)
{
    struct task_begin *begin;

    arch_spin_lock(&task_begins_lock);
    begin = pt_task_slot_find(&task_begins, task);
    if (!begin && !are_tasks_listed)
        begin = pt_task_slot_claim(&task_begins, task);
    if (begin && begin->site && begin->memory == current->mm && begin->start_time == task->start_time) {
        site = begin->site;
    } else if (begin && (!begin->site || is_new)) {
        begin->site = site;
        begin->memory = current->mm;
        begin->start_time = task->start_time;
    } else if (!is_new) {
        site = NULL;
    }
    arch_spin_unlock(&task_begins_lock);
    return site;
}

pt_s64 pt_task_begins(struct pt_context *c, pt_s64 program, pt_s64 pid, pt_s64 threads, pt_s64 is_late)
{
    const struct pt_site *site;

    if (!stand_in_site)
        return false;
    if (pt_stands_in(c))
        return settle_begin((void *)pt_stand_in.task, c->site, false) == c->site &&
               (threads & (pt_stand_in.tid == pt_stand_in.pid ? PT_FIRST_THREAD : PT_OTHER_THREADS)) &&
               pt_process_is_of(program, pid, (void *)pt_stand_in.task);
    site = settle_begin(current, c->site, !is_late);
    /* What the task does next must not overtake the handler that another CPU is running for it. */
    for (u32 waited = 0; site == stand_in_site->site && READ_ONCE(pt_stand_in.task) == (long)current &&
                         waited < STAND_IN_WAIT_US;
         waited += 10)
        udelay(10);
    return site == c->site && pt_task_is_of(program, pid, threads);
}

/* A task that has never run is yet to reach its own begin, and may not be in the target set until then. */
static bool is_unborn(const struct task_struct *task)
{
#ifdef HAVE_TASK_HIDDEN_STATE
    return READ_ONCE(task->__state) == TASK_NEW;
#else
    return READ_ONCE(task->state) == TASK_NEW;
#endif
}

static struct task_begin *list_running_tasks(void)
{
    struct task_begin *first = NULL, **last = &first, *begin;
    struct task_struct *process, *task;
    unsigned long flags;

    rcu_read_lock();
    for_each_process_thread(process, task) {
        if ((task->flags & PF_KTHREAD) || is_unborn(task) || pt_task_is_own(task))
            continue;
        struct pt_cpu *cpu = pt_cpu_claim(&flags);

        arch_spin_lock(&task_begins_lock);
        begin = pt_task_slot_find(&task_begins, task) ? NULL : pt_task_slot_claim(&task_begins, task);
        arch_spin_unlock(&task_begins_lock);
        pt_cpu_release(cpu, flags);
        if (!begin)
            continue;
        begin->listed = get_task_struct(task);
        *last = begin;
        last = &begin->next;
    }
    rcu_read_unlock();
    WRITE_ONCE(are_tasks_listed, true);
    return first;
}

static void describe_stand_in(struct task_struct *task)
{
    const struct cred *cred;

    rcu_read_lock();
    cred = __task_cred(task);
    pt_stand_in = (struct pt_stand_in){
        .task = (long)task,
        .pid = task->tgid,
        .tid = task->pid,
        .ppid = pid_alive(task) ? rcu_dereference(task->real_parent)->tgid : 0,
        .uid = __kuid_val(cred->uid),
        .gid = __kgid_val(cred->gid),
        .euid = __kuid_val(cred->euid),
        .egid = __kgid_val(cred->egid),
#ifdef CONFIG_X86_64
        .is_32_bit = test_tsk_thread_flag(task, TIF_ADDR32),
#else
        .is_32_bit = test_tsk_thread_flag(task, TIF_32BIT),
#endif
    };
    rcu_read_unlock();
    memcpy(pt_stand_in.name, task->comm, sizeof(pt_stand_in.name) - 1);
}

static void stand_in_for(struct task_struct *task, struct mm_struct *memory)
{
    static struct pt_regs registers;
    unsigned long flags;
    struct pt_cpu *cpu;

    describe_stand_in(task);
    /* Nothing holds its stack. */
    if (pt_read_foreign(&registers, PT_KERNEL_SPACE, (u64)task_pt_regs(task), sizeof(registers)))
        memset(&registers, 0, sizeof(registers));
    kthread_use_mm(memory);
    pt_run_in_process(stand_in_site, &registers);
    WRITE_ONCE(pt_stand_in.task, 0);
    /* Its turn is over, even if every probe's condition was false. */
    cpu = pt_cpu_claim(&flags);
    settle_begin(task, stand_in_site->site, false);
    pt_cpu_release(cpu, flags);
    kthread_unuse_mm(memory);
}

/*
 * A task in an exec may have passed its old program's end before the run started. If the exec succeeds, the
 * new program begins by itself, so the task is left alone until the outcome shows. False if that takes long.
 */
static bool await_exec(const struct task_struct *task)
{
    const unsigned long deadline = jiffies + msecs_to_jiffies(EXEC_WAIT_MS);

    while (task->in_execve && READ_ONCE(pt_running) && time_before(jiffies, deadline))
        msleep(1);
    return !task->in_execve;
}

/* Only a thread of the kernel can take on another's memory. */
static int run_stand_in(void *is_over)
{
    for (struct task_begin *begin = list_running_tasks(); begin; begin = begin->next) {
        struct mm_struct *memory =
            await_exec(begin->listed) && READ_ONCE(pt_running) ? get_task_mm(begin->listed) : NULL;

        /* Without code, it is half way through an exec, at the end of which it begins by itself. */
        if (memory && READ_ONCE(memory->end_code))
            stand_in_for(begin->listed, memory);
        if (memory)
            mmput(memory);
        put_task_struct(begin->listed);
        cond_resched();
    }
    complete(is_over);
    return 0;
}

static int attach_running_tasks(void)
{
    stand_in_site = NULL;
    are_tasks_listed = false;
    EACH_SITE_OF(live, PT_FAMILY_RUNNING_TASK)
        stand_in_site = live;
    return stand_in_site ? pt_task_slots_create(&task_begins, sizeof(struct task_begin)) : 0;
}

static void start_running_tasks(void)
{
    DECLARE_COMPLETION_ONSTACK(is_over);
    struct task_struct *thread;

    if (!stand_in_site)
        return;
    thread = kthread_create(run_stand_in, &is_over, "pmtap/begin");
    if (IS_ERR(thread)) {
        pt_session_halt("cannot start the thread that runs process.begin for running processes");
        return;
    }
    get_task_struct(thread);
    wake_up_process(thread);
    /* A pager may hold its output up for hours, and that is no hung task. */
    while (!wait_for_completion_timeout(&is_over, HZ))
        continue;
    /* It must have left the module's code before the module can go. */
    kthread_stop(thread);
    put_task_struct(thread);
}

const struct pt_provider pt_running_task_provider = {.attach = attach_running_tasks,
                                                     .start = start_running_tasks};
