// SPDX-License-Identifier: GPL-2.0-only
/* Probes on the code of programs and libraries, by the kernel's uprobes. */
#include "providers/provider.h"

#include "kernel/mappings.h"
#include "kernel/memory.h"
#include "providers/process/process.h"

#include <linux/fs.h>
#include <linux/sched/signal.h>

#ifdef CONFIG_UPROBES

static struct pt_process_probe *process_probes;
static u32 process_probe_count;

static int create_processes(void)
{
    size_t pair_size = sizeof(struct pt_pair) + pt_call_size(pt_config.call_counters);

    process_probe_count = 0;
    EACH_SITE_OF(live, PT_FAMILY_PROCESS) {
        process_probe_count++;
        pair_size = max(pair_size, pt_pair_size(live));
    }
    if (!process_probe_count)
        return 0;
    process_probes = pt_reserve(process_probe_count, sizeof(*process_probes));
    return process_probes ? pt_user_calls_create(pair_size) : -ENOMEM;
}

static void destroy_processes(void)
{
    pt_user_specimens_finish();
    pt_user_calls_destroy();
}

static int arm_process_probe(struct pt_process_probe *probe, struct pt_live_site *live)
{
    const struct pt_process_site *site = live->site->process;
    const struct pt_file_version version = {site->file_size, site->offset, site->code};
    int error = pt_file_hold(live->site->module, &probe->file) ?: pt_file_check(&probe->file, &version);

    if (!error && site->program)
        error = pt_file_hold(site->program, &probe->program);
    if (error)
        return error;
    probe->pid = pt_kernel_pid(site->pid);
    if (site->pid && !probe->pid)
        return -ESRCH;
    probe->live = live;
    probe->code = site->code;
    probe->unwinds = site->unwinds;
    probe->lists_files = site->lists_files;
    probe->loops = site->loops;
    probe->is_only_for_target = pt_config.target_pid && !site->is_for_all;
    probe->uprobe.inode = d_real_inode(probe->file.dentry);
    probe->uprobe.offset = site->offset;
    return pt_process_probe_register(probe, site->instruction_kind, site->semaphore_offset);
}

static int attach_processes(void)
{
    struct pt_process_probe *probe = process_probes;

    pt_user_specimens_finish();
    /* No return may be probed before the unwinders are. */
    for (int round = 0; round < 2; round++) {
        EACH_SITE_OF(live, PT_FAMILY_PROCESS) {
            int error;

            if (live->site->process->unwinds != !round)
                continue;
            error = arm_process_probe(probe++, live);
            /* The machine that built the module may have an unwinder that this one lacks. */
            if (error == -ENOENT && !round && !live->site->step_count)
                continue;
            live->report.mechanisms |= error ? 0 : BIT(PT_UPROBE);
            live->report.refusal = live->is_only_in_graph ? 0 : -error;
            if (fatal_signal_pending(current))
                return -EINTR;
            if (error && (!live->report.optional || error == -ENOMEM))
                return error;
        }
    }
    return 0;
}

/* Another tracer's calls are left alone, unless the search meets a change. */
static bool has_return_probe(unsigned long function)
{
    struct pt_mapping mapping;

    if (!pt_mapping_find(function, &mapping))
        return true;
    for (const struct pt_process_probe *probe = process_probes; probe < process_probes + process_probe_count;
         probe++)
        if (probe->uprobe.consumer.ret_handler && probe->uprobe.inode == mapping.inode &&
            probe->uprobe.offset == function - mapping.start + mapping.offset)
            return true;
    return false;
}

/* The unwinders stay probed for as long as a return address is replaced. */
static void detach_processes(void)
{
    bool has_returns = false;
    u32 unwinders = 0;

    if (!process_probe_count)
        return;
    for (u32 i = 0; i < process_probe_count; i++) {
        has_returns |= process_probes[i].uprobe.consumer.ret_handler != NULL;
        unwinders = process_probes[i].unwinds && !has_returns ? i + 1 : unwinders;
    }
    if (has_returns) {
        pt_process_probes_disarm(process_probes + unwinders, process_probe_count - unwinders);
        pt_restore_all_calls(has_return_probe);
    }
    pt_process_probes_unregister(process_probes, process_probe_count);
}

const struct pt_provider pt_process_provider = {.create = create_processes,
                                                .destroy = destroy_processes,
                                                .attach = attach_processes,
                                                .detach = detach_processes};

#else

const struct pt_provider pt_process_provider;

#endif
