// SPDX-License-Identifier: GPL-2.0-only
/*
 * process.begin also fires for the tasks that were there before the run. To run a handler, a sleeping task
 * would have to be woken, and its system call could fail with EINTR. So a thread of the module stands in for
 * each, with its memory and its user registers. Only a script that has such a probe looks here.
 */
#pragma once

#include "abi/tables.h"

struct pt_stand_in {
    pt_s64 task, pid, tid, ppid, uid, gid, euid, egid, is_32_bit;
    char name[PT_LEAST_STRING_SIZE];
};

extern struct pt_stand_in pt_stand_in;

static inline bool pt_stands_in(const struct pt_context *c)
{
    return c->site && c->site->family == PT_FAMILY_RUNNING_TASK;
}

/*
 * As pt_task_is_of, but true at only one site for each program that a task runs. `is_late` is for a site at
 * the task's end, which a task may reach before the stand-in has come to it.
 */
pt_s64 pt_task_begins(struct pt_context *c, pt_s64 program, pt_s64 pid, pt_s64 threads, pt_s64 is_late);
