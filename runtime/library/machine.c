// SPDX-License-Identifier: GPL-2.0-only
/* Small facts of the machine, of its tasks and of the run. */
#include "kernel/output.h"

#include <linux/compat.h>
#include <linux/ktime.h>
#include <linux/module.h>
#include <linux/pid_namespace.h>
#include <linux/sched/loadavg.h>
#include <linux/sched/task_stack.h>

void pt_abort(struct pt_context *c)
{
    pt_exit(c);
    c->state = PT_ABORTED;
}

void pt_system(struct pt_context *c, const char *command)
{
    pt_output_send(pt_worker_of(c), PT_RECORD_COMMAND, 0, command, pt_string_length(command), NULL, 0);
}

void pt_switch_file(struct pt_context *c)
{
    pt_output_send(pt_worker_of(c), PT_RECORD_SWITCH_FILE, 0, NULL, 0, NULL, 0);
}

/* SplitMix64, over the clock too. The kernel's generator takes locks that a probe may have interrupted. */
pt_s64 pt_random(void)
{
    static atomic64_t state;
    u64 value = atomic64_add_return(0x9e3779b97f4a7c15, &state) + ktime_get_real_fast_ns();

    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
    value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
    return (s64)((value ^ (value >> 31)) >> 1);
}

pt_s64 pt_zone_seconds_west(void)
{
    return pt_config.zone_seconds_west;
}

const char *pt_zone_name(void)
{
    return strnlen(pt_config.zone_name, PT_ZONE_NAME_SIZE) < PT_ZONE_NAME_SIZE ? pt_config.zone_name : "";
}

const char *pt_module_name(void)
{
    return THIS_MODULE->name;
}

/* The last entry is always left for the module's caller. */
pt_s64 pt_runner_pid(void)
{
    return pt_config.own_pids[PT_MAX_OWN_PIDS - 1];
}

pt_s64 pt_runner_uid(void)
{
    return pt_config.runner_uid;
}

pt_s64 pt_page_size(void)
{
    return PAGE_SIZE;
}

pt_s64 pt_load_average(pt_s64 index)
{
    return (u64)index < 3 ? (s64)READ_ONCE(avenrun[index]) : 0;
}

pt_s64 pt_find_task(pt_s64 tid)
{
    struct task_struct *task;

    if (tid <= 0 || tid > PID_MAX_LIMIT)
        return 0;
    rcu_read_lock();
    task = pid_task(find_pid_ns((int)tid, &init_pid_ns), PIDTYPE_PID);
    rcu_read_unlock();
    return (long)task;
}

pt_s64 pt_task_is_32_bit(void)
{
#ifdef CONFIG_X86_64
    return current->mm && test_thread_flag(TIF_ADDR32);
#else
    return current->mm && is_compat_task();
#endif
}

pt_s64 pt_user_register(struct pt_context *c, pt_u32 where, pt_s64 number)
{
    const pt_s64 slot = pt_register_slot(number);

    if (slot < 0 || !current->mm || (current->flags & PF_KTHREAD)) {
        pt_fail_number(c, where, "this task has no register %d in user space", number);
        return 0;
    }
    return ((const pt_s64 *)task_pt_regs(current))[slot];
}

pt_s64 pt_in_user_mode(struct pt_context *c)
{
    return c->registers && c->site->family != PT_FAMILY_SYSCALL && user_mode((struct pt_regs *)c->registers);
}

pt_s64 pt_stack_size(void)
{
    return THREAD_SIZE;
}

pt_s64 pt_stack_used(struct pt_context *c, pt_u32 where)
{
    struct pt_regs *registers = c->registers;
    unsigned long pointer =
        registers && !user_mode(registers) ? kernel_stack_pointer(registers) : current_stack_pointer;
    unsigned long used = (unsigned long)task_stack_page(current) + THREAD_SIZE - pointer;

    if (used > THREAD_SIZE)
        pt_fail(c, where, "this probe does not run on the task's own stack");
    return (s64)used;
}
