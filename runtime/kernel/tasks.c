// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/tasks.h"

#include "kernel/cgroups.h"
#include "kernel/dummy_tracepoint.h"
#include "kernel/foreign_memory.h"
#include "kernel/hit.h"
#include "kernel/hooks.h"
#include "kernel/memory.h"

#include <linux/cred.h>
#include <linux/pid_namespace.h>
#include <linux/sched/signal.h>
#include <trace/events/sched.h>

/* A bit for each process of the target set. Every fork writes its child's, so a reused pid is never mistaken.
 */
static unsigned long *target_set;
static pid_t highest_own_pid __read_mostly;

pt_s64 pt_in_target_set(pt_s64 pid)
{
    return target_set && pid >= 0 && pid < PID_MAX_LIMIT && test_bit(pid, target_set);
}

static noinline void follow_fork(const struct task_struct *parent, const struct task_struct *child)
{
    if (child->tgid != parent->tgid)
        assign_bit(child->tgid, target_set, test_bit(parent->tgid, target_set));
}

static void on_fork(void *data, struct task_struct *parent, struct task_struct *child)
{
    struct pt_hit hit;
    const bool is_hit = pt_hit_begin(&hit);

    if (is_hit)
        pt_hit_advance_callback(hit.cpu, hit.cpu->traps.fork_hook, hit.flags);
    follow_fork(parent, child);
    if (is_hit)
        pt_hit_end(&hit);
}

PT_DEFINE_DUMMY_TRACEPOINT(fork, TP_PROTO(struct task_struct *a, struct task_struct *b), TP_ARGS(a, b),
                           struct task_struct *a = current, *b = current;
                           PT_KEEP(a); PT_KEEP(b))

int pt_tasks_calibrate(void)
{
    return target_set ? pt_calibrate_callback(&dummy_fork, on_fork, NULL, PT_FORK_HOOK) : 0;
}

static struct pt_hook fork_hook = {.name = "sched_process_fork", .callback = on_fork};

static bool descends_from_target(const struct task_struct *task)
{
    for (; task->pid; task = rcu_dereference(task->real_parent))
        if (task->tgid == (pid_t)pt_config.target_pid)
            return true;
    return false;
}

static int follow_target_set(void)
{
    struct task_struct *task;
    int error;

    check_trace_callback_type_sched_process_fork(on_fork);
    target_set = pt_reserve(BITS_TO_LONGS(PID_MAX_LIMIT), sizeof(long));
    error = target_set ? pt_hooks_attach(&fork_hook, 1) : -ENOMEM;
    if (error)
        return error;
    rcu_read_lock();
    for_each_process(task)
        if (descends_from_target(task))
            set_bit(task->tgid, target_set);
    rcu_read_unlock();
    return 0;
}

u32 pt_kernel_pid(u32 pid)
{
    struct task_struct *task;

    rcu_read_lock();
    task = pid ? pid_task(find_vpid(pid), PIDTYPE_PID) : NULL;
    pid = task ? task->tgid : 0;
    rcu_read_unlock();
    return pid;
}

/* It outlasts the run, which ends before pmtap-run does. */
static struct pid_namespace *runner_namespace;

u32 pt_pid_for_runner(struct task_struct *task)
{
    return task_tgid_nr_ns(task, runner_namespace);
}

int pt_tasks_start(void)
{
    runner_namespace = task_active_pid_ns(current);
    for (u32 i = 0; i < PT_MAX_OWN_PIDS; i++) {
        pt_config.own_pids[i] = pt_kernel_pid(pt_config.own_pids[i]) ?: (u32)current->tgid;
        highest_own_pid = max_t(pid_t, highest_own_pid, pt_config.own_pids[i]);
    }
    if (pt_config.target_pid && !(pt_config.target_pid = pt_kernel_pid(pt_config.target_pid)))
        return -ESRCH;
    return pt_script.flags & PT_USES_TARGET_SET ? follow_target_set() : 0;
}

void pt_tasks_stop(void)
{
    pt_hooks_detach(&fork_hook, 1);
    target_set = NULL;
}

u32 pt_tasks_count(void)
{
    struct task_struct *task;
    u32 count = 0;

    rcu_read_lock();
    for_each_process(task)
        count += get_nr_threads(task);
    rcu_read_unlock();
    return count;
}

bool pt_task_is_own(const struct task_struct *task)
{
    u32 pid = task->tgid;

    for (u32 i = 0; i < PT_MAX_OWN_PIDS; i++)
        if (pid == pt_config.own_pids[i])
            return true;
    /* Every new thread has that flag too. */
    return task->pid == (pid_t)pt_config.target_pid && (pt_config.flags & PT_TARGET_IS_COMMAND) &&
           (task->flags & PF_FORKNOEXEC);
}

static noinline PT_FLATTEN bool is_listed_as_own(void)
{
    return pt_task_is_own(current);
}

/* Most tasks were started after pmtap's own, and have run a program or are threads of one. */
bool pt_current_is_surely_other(void)
{
    return likely(current->tgid > highest_own_pid &&
                  (!(current->flags & PF_FORKNOEXEC) || current->pid != (pid_t)pt_config.target_pid));
}

bool pt_current_is_own(void)
{
    return !pt_current_is_surely_other() && is_listed_as_own();
}

bool pt_current_is_selected(void)
{
    return test_bit(current->tgid, target_set) && !pt_current_is_own();
}

pt_s64 pt_selected(void)
{
    if (*pt_config.cgroup && !pt_cgroup_is_selected(raw_cpu_read(pt_cpus)))
        return false;
    return pt_script.flags & PT_MEASURES_ONLY_TARGET ? pt_current_is_selected() : !pt_current_is_own();
}

pt_s64 pt_target(void)
{
    return pt_config.target_pid;
}

void pt_execname(struct pt_context *c, char *out)
{
    const u32 size = min_t(u32, TASK_COMM_LEN, PT_LEAST_STRING_SIZE);

    memcpy(out, current->comm, size);
    out[size - 1] = '\0';
}

pt_s64 pt_pid(void)
{
    return current->tgid;
}

pt_s64 pt_tid(void)
{
    return current->pid;
}

pt_s64 pt_ppid(void)
{
    pid_t pid = 0;

    /* A task on its way out may point at a parent that has been freed. */
    preempt_disable_notrace();
    pt_read_foreign(&pid, PT_KERNEL_SPACE, (unsigned long)&rcu_dereference_raw(current->real_parent)->tgid,
                    sizeof(pid));
    preempt_enable_notrace();
    return pid;
}

pt_s64 pt_uid(void)
{
    return __kuid_val(current_uid());
}

pt_s64 pt_gid(void)
{
    return __kgid_val(current_gid());
}

pt_s64 pt_euid(void)
{
    return __kuid_val(current_euid());
}

pt_s64 pt_egid(void)
{
    return __kgid_val(current_egid());
}
