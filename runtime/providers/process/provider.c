// SPDX-License-Identifier: GPL-2.0-only
/* Probes on the code of programs and libraries, by the kernel's uprobes. */
#include "providers/provider.h"

#include "kernel/memory.h"
#include "providers/process/process.h"

#include <linux/fs.h>
#include <linux/sched/signal.h>

#ifdef CONFIG_UPROBES

static struct pt_process_probe *process_probes;
static u32 process_probe_count;

#define EACH_PROCESS_PROBE(probe)                                                                       \
    for (struct pt_process_probe *probe = process_probes; probe < process_probes + process_probe_count; \
         probe++)

static int create_processes(void)
{
    size_t pair_size = sizeof(struct pt_pair) + pt_call_size(pt_config.call_counters);
    u32 count = 0;

    process_probe_count = pt_kernel_mode_counters = 0;
    EACH_SITE_OF(live, PT_FAMILY_PROCESS) {
        count++;
        pair_size = max(pair_size, pt_pair_size(live));
    }
    if (!count)
        return 0;
    process_probes = pt_reserve(count, sizeof(*process_probes));
    if (!process_probes)
        return -ENOMEM;
    EACH_SITE_OF(live, PT_FAMILY_PROCESS)
        process_probes[process_probe_count++].live = live;
    for (u32 i = 0; i < pt_config.call_counters; i++)
        pt_kernel_mode_counters |= pt_config.counters[i].exclude & PT_EXCLUDE_KERNEL ? 0 : BIT(i);
    return pt_user_calls_create(pair_size);
}

static void destroy_processes(void)
{
    pt_user_specimens_finish();
    pt_search_cost_stop();
    pt_user_calls_destroy();
}

static struct inode *inode_of(const struct pt_process_probe *probe)
{
    return d_real_inode(probe->file.dentry);
}

static int add_exits(struct pt_process_probe *probe, const struct pt_process_site *site)
{
    for (const struct pt_function_exit *exit = site->exits; exit < site->exits + site->exit_count; exit++) {
        struct pt_breakpoint *breakpoint =
            pt_breakpoint_get(inode_of(probe), exit->offset, exit->code, &probe->scope);

        if (IS_ERR(breakpoint))
            return PTR_ERR(breakpoint);
        breakpoint->is_exit = true;
    }
    return 0;
}

static int describe_process_probe(struct pt_process_probe *probe)
{
    const struct pt_site *described = probe->live->site;
    const struct pt_process_site *site = described->process;
    const struct pt_file_version version = {site->file_size, site->offset, (u32)site->code};
    int error = pt_file_hold(described->module, &probe->file) ?: pt_file_check(&probe->file, &version);
    struct pt_breakpoint *breakpoint;
    struct pt_process_probe **last;

    if (!error && site->program)
        error = pt_file_hold(site->program, &probe->program);
    if (error)
        return error;
    probe->scope = (struct pt_process_scope){probe->program.dentry, pt_kernel_pid(site->pid),
                                             pt_config.target_pid && !site->is_for_all};
    if (site->pid && !probe->scope.pid)
        return -ESRCH;
    breakpoint = pt_breakpoint_get(inode_of(probe), site->offset, site->code, &probe->scope);
    if (IS_ERR(breakpoint))
        return PTR_ERR(breakpoint);
    probe->breakpoint = breakpoint;
    probe->skipping = site->skipping;
    probe->loops = site->loops;
    probe->has_unknown_exits = site->has_unknown_exits;
    probe->follows_calls = pt_site_needs_return(probe->live) || site->loops;
    breakpoint->needs_own_stack |= probe->follows_calls || site->skipping;
    breakpoint->semaphore_offset = site->semaphore_offset ?: breakpoint->semaphore_offset;
    for (last = &breakpoint->probes; *last; last = &(*last)->next)
        continue;
    *last = probe;
    return add_exits(probe, site);
}

static bool can_be_exit(enum pt_instruction_kind kind)
{
    return kind == PT_IS_RETURN || kind == PT_IS_JUMP || kind == PT_IS_CONDITIONAL_JUMP ||
           kind == PT_IS_INDIRECT_JUMP;
}

static int place_process_probe(struct pt_process_probe *probe)
{
    const struct pt_process_site *site = probe->live->site->process;
    int error = pt_breakpoint_place(probe->breakpoint, NULL);

    for (u32 i = 0; !error && i < site->exit_count; i++) {
        const struct pt_function_exit *exit = &site->exits[i];
        struct pt_breakpoint *breakpoint = pt_breakpoint_find(inode_of(probe), exit->offset);
        const int refusal = can_be_exit(breakpoint->kind) ? pt_breakpoint_place(breakpoint, NULL) : -EINVAL;

        breakpoint->target = exit->target ? pt_breakpoint_find(inode_of(probe), exit->target) : NULL;
        probe->has_unknown_exits |= refusal != 0;
        error = refusal == -ENOMEM ? refusal : 0;
    }
    return error;
}

/* Returns the error if the run cannot go on. */
static int report_process_probe(struct pt_live_site *live, int error)
{
    /* The machine that built the module may have a library that this one lacks. */
    if (error == -ENOENT && live->site->process->skipping && !live->site->step_count)
        return 0;
    live->report.refusal = live->is_only_in_graph ? 0 : -error;
    if (fatal_signal_pending(current))
        return -EINTR;
    return !live->report.optional || error == -ENOMEM ? error : 0;
}

/* A breakpoint may serve several sites, so all are described before any is placed. */
static int attach_processes(void)
{
    int error;

    pt_user_specimens_finish();
    error = process_probe_count ? pt_breakpoints_open() : 0;
    EACH_PROCESS_PROBE(probe)
    if (!error)
        error = report_process_probe(probe->live, describe_process_probe(probe));
    EACH_PROCESS_PROBE(probe)
    {
        if (!error && probe->breakpoint) {
            const int refusal = place_process_probe(probe);

            probe->live->report.mechanisms |= refusal ? 0 : BIT(PT_UPROBE);
            error = report_process_probe(probe->live, refusal);
        }
    }
    return error;
}

static void detach_processes(void)
{
    pt_user_specimens_finish();
    pt_breakpoints_close();
    EACH_PROCESS_PROBE(probe)
    {
        pt_file_release(&probe->file);
        pt_file_release(&probe->program);
        *probe = (struct pt_process_probe){.live = probe->live};
    }
}

const struct pt_provider pt_process_provider = {.create = create_processes,
                                                .destroy = destroy_processes,
                                                .attach = attach_processes,
                                                .detach = detach_processes};

#else

const struct pt_provider pt_process_provider;

#endif
