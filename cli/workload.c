// SPDX-License-Identifier: GPL-2.0-only
#include "cli/workload.h"

struct error *workload_check(const struct options *options)
{
    if (options->cgroup && (options->pid || options->all_tasks))
        return error_new("give only one of --cgroup, -x and -a");
    return options->trailing.count && (options->command || options->pid)
               ? error_new("give only one of -c, -x and a command after --")
               : NULL;
}

static bool is_named(const struct options *options)
{
    return options->command || options->pid || options->trailing.count;
}

bool workload_is_selected(const struct options *options)
{
    return is_named(options) && !options->all_tasks && !options->cgroup;
}

void workload_tell_if_endless(const struct options *options, const char *activity)
{
    if (options->last_pass == 5 && !is_named(options) && !options->seconds)
        notice("%s %s until Ctrl-C", activity, options->cgroup ?: "the whole machine");
}
