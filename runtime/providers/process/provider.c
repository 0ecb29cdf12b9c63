// SPDX-License-Identifier: GPL-2.0-only
/* Probes on the code of programs and libraries, by the kernel's uprobes. */
#include "providers/provider.h"

#include "kernel/memory.h"
#include "providers/process/process.h"

#include <linux/cred.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/namei.h>
#include <linux/sched/signal.h>

#ifdef CONFIG_UPROBES

static struct pt_process_probe *process_probes;
static u32 process_probe_count;

int pt_processes_create(void)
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

void pt_processes_destroy(void)
{
    pt_user_specimens_finish();
    pt_user_calls_destroy();
}

static int check_file(const struct path *path, const struct pt_process_site *site)
{
    struct file *file = dentry_open(path, O_RDONLY | O_LARGEFILE, current_cred());
    loff_t position = site->offset;
    u32 code = 0;
    bool is_same;

    if (IS_ERR(file))
        return PTR_ERR(file);
    is_same = i_size_read(file_inode(file)) == site->file_size &&
              kernel_read(file, &code, sizeof(code), &position) > 0 && code == site->code;
    fput(file);
    return is_same ? 0 : -ESTALE;
}

static int find_file(const char *name, struct path *held)
{
    struct path path;
    const int error = kern_path(name, LOOKUP_FOLLOW, &path);

    if (error)
        return error;
    *held = path;
    return d_is_reg(path.dentry) ? 0 : -EINVAL;
}

static int arm_process_probe(struct pt_process_probe *probe, struct pt_live_site *live)
{
    const struct pt_process_site *site = live->site->process;
    int error = find_file(live->site->module, &probe->file) ?: check_file(&probe->file, site);

    if (!error && site->program)
        error = find_file(site->program, &probe->program);
    if (error)
        return error;
    probe->pid = pt_kernel_pid(site->pid);
    if (site->pid && !probe->pid)
        return -ESRCH;
    probe->live = live;
    probe->unwinds = site->unwinds;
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

static void detach_processes(void)
{
    if (process_probe_count)
        pt_process_probes_unregister(process_probes, process_probe_count);
}

const struct pt_provider pt_process_provider = {.attach = attach_processes, .detach = detach_processes};

#else

int pt_processes_create(void)
{
    return 0;
}

void pt_processes_destroy(void)
{
}

const struct pt_provider pt_process_provider;

#endif
