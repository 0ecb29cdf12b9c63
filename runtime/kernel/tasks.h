// SPDX-License-Identifier: GPL-2.0-only
/* Which tasks are pmtap's own, and which are the target's. */
#pragma once

#include "kernel/cpu.h"

/* Context: process. Renumbers pt_config's pids from the caller's namespace to the kernel's. */
int pt_tasks_start(void);
void pt_tasks_stop(void);
int pt_tasks_calibrate(void);
u32 pt_tasks_count(void);
/* The process of a task that the caller knows by this number; 0 if there is none. */
u32 pt_kernel_pid(u32 pid);

/* Context: any. */
bool pt_current_is_own(void);
bool pt_task_is_own(const struct task_struct *task);
/* The number that pmtap-run knows the task's process by; 0 if it is outside its namespace. */
u32 pt_pid_for_runner(struct task_struct *task);
/* Quicker, but false for some tasks that are not pmtap's. */
bool pt_current_is_surely_other(void);
/* For a script that uses the target set. */
bool pt_current_is_selected(void);
