// SPDX-License-Identifier: GPL-2.0-only
/* The providers outside the base. Only a script names this table, so the base links without them. */
#include "providers/provider.h"

#include "kernel/programs.h"

/* No family, but a handler of any may ask about a program. */
static const struct pt_provider program_tables = {.create = pt_programs_create,
                                                  .destroy = pt_programs_destroy};

static const struct pt_provider *const extra_providers[] = {
    &program_tables,      &pt_syscall_provider,      &pt_tick_provider,      &pt_tracepoint_provider,
    &pt_procfs_provider,  &pt_perf_provider,         &pt_netfilter_provider, &pt_watchpoint_provider,
    &pt_process_provider, &pt_running_task_provider,
};

const struct pt_extras pt_extras = {extra_providers, ARRAY_SIZE(extra_providers), pt_user_specimens_probe};
