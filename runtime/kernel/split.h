// SPDX-License-Identifier: GPL-2.0-only
/* --by: the row of a call, among those of its function. Context: any, with the CPU claimed. */
#pragma once

#include "kernel/cgroups.h"
#include "kernel/memo.h"

/* For any split but by caller. */
static __always_inline struct pt_question pt_task_question(const struct pt_cpu *cpu, u32 site)
{
    struct pt_question question = {.topic = site};

    static_assert(sizeof(question.words) <= TASK_COMM_LEN);
    if (pt_config.split == PT_BY_CGROUP)
        question.words[0] = pt_cgroup_id();
    else if (pt_config.split == PT_BY_PROCESS)
        __builtin_memcpy(question.words, current->group_leader->comm, sizeof(question.words));
    else
        question.words[0] = pt_config.split == PT_BY_CPU   ? cpu->number
                            : pt_config.split == PT_BY_PID ? current->tgid
                                                           : current->pid;
    return question;
}

/* The text of the key that it asks about, fit to be read by words; or null if that is its first word. */
const char *pt_key_text(struct pt_cpu *cpu, struct pt_question question);
/* At the function's entry. The site's own row stands for every key that finds no room. */
u32 pt_split_row(struct pt_cpu *cpu, u32 site, struct pt_regs *registers);
