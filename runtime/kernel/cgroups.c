// SPDX-License-Identifier: GPL-2.0-only
/*
 * Cgroups go by their paths, so the one that was asked for need not exist yet, and may be made anew. They
 * cannot be renamed, and are freed only after a grace period.
 */
#include "kernel/cgroups.h"

#include "kernel/memo.h"

const char *pt_cgroup_path(struct pt_cpu *cpu)
{
    char *start = cpu->text + PT_CGROUP_PATH_SIZE - 1;

    *start = '\0';
#ifdef CONFIG_CGROUPS
    for (struct cgroup *cgroup = rcu_dereference_raw(current->cgroups)->dfl_cgrp; cgroup_parent(cgroup);
         cgroup = cgroup_parent(cgroup)) {
        const char *name = (const char __force *)READ_ONCE(cgroup->kn->name);
        const u32 length = pt_string_length(name);

        if (length >= start - cpu->text)
            return NULL;
        start -= length + 1;
        *start = '/';
        memcpy(start + 1, name, length);
    }
#endif
    return *start ? start : "/";
}

static bool is_within(const char *path, const char *outer)
{
    while (*outer && *outer == *path)
        outer++, path++;
    return !*outer && (!*path || *path == '/' || outer[-1] == '/');
}

bool pt_cgroup_is_selected(struct pt_cpu *cpu)
{
    const struct pt_question question = {{pt_cgroup_id()}, PT_IS_CGROUP_SELECTED};
    struct pt_memo *memo = pt_memo_find(cpu, question);
    const char *path;

    if (pt_memo_answers(memo, question))
        return memo->answer;
    path = pt_cgroup_path(cpu);
    return pt_memo_keep(memo, question, path && is_within(path, pt_config.cgroup));
}
