// SPDX-License-Identifier: GPL-2.0-only
/* Calibrates uprobes, from the steps between the hits that abi/user_specimens.h describes. */
#include "providers/process/process.h"

#include "abi/user_specimens.h"
#include "kernel/calibrate.h"
#include "kernel/memory.h"
#include "providers/provider.h"

#include <linux/file.h>
#include <linux/mm.h>
#include <linux/sort.h>
#include <linux/uaccess.h>

#ifdef CONFIG_UPROBES

enum {
    COLD_RUNS = 4,
    LEAST_SAMPLES = 8,
    /* Each step is kept under the specimen that starts it. The last is of no use, so a search has its place.
     */
    SEARCHES = PT_SPECIMEN_LAST,
    WAITING_SPECIMEN = PT_SPECIMEN_KINDS + PT_IS_JUMP,
    AFTER_WAITS = PT_SPECIMEN_EXIT, /* the steps from that one, when its trap has slept */
};

static struct user_calibration {
    struct pt_process_probe probe;
    struct pt_live_site live;
    u32 runs;
    struct step_samples {
        u32 count;
        s64 values[PT_MAX_EVENTS][PT_SPECIMEN_RUNS];
    } steps[AFTER_WAITS + 1];
} * user_calibration;

static void ignore_user_return(struct pt_context *c)
{
}

/* A site that wants each call's cost keeps the account watching. */
static const struct pt_handler cost_handler = {.run = ignore_user_return, .flags = PT_USES_COST};
static const struct pt_step cost_step = {.handler = &cost_handler};
static const struct pt_site user_specimen_site = {.return_steps = &cost_step, .return_step_count = 1};

static void keep_step(struct pt_cpu *cpu, u32 place)
{
    struct step_samples *step = &user_calibration->steps[place];

    if (step->count == PT_SPECIMEN_RUNS)
        return;
    for (u32 i = 0; i < pt_config.call_counters; i++)
        step->values[i][step->count] =
            place == SEARCHES ? cpu->account.trap->columns[i].before : cpu->account.step[i].net;
    step->count++;
}

bool pt_user_specimen_log(struct pt_cpu *cpu, const struct pt_breakpoint *breakpoint, bool is_clean)
{
    const u32 specimen = breakpoint->specimen;
    const u32 runs = user_calibration->runs += specimen == PT_SPECIMEN_ENTRY;
    const bool is_waiting_run = runs > PT_SPECIMEN_RUNS;

    if (specimen != PT_SPECIMEN_ENTRY && runs > COLD_RUNS && is_clean)
        keep_step(cpu, is_waiting_run && specimen == WAITING_SPECIMEN + 1 ? AFTER_WAITS : specimen - 1);
    return is_waiting_run && specimen == WAITING_SPECIMEN;
}

static int probe_user_specimen(struct user_calibration *calibration, enum pt_user_specimen specimen,
                               unsigned long address)
{
    struct pt_process_probe *probe = &calibration->probe;
    const struct vm_area_struct *area;
    struct pt_breakpoint *breakpoint;
    struct file *file = NULL;
    loff_t offset = 0;
    u64 code;

    if (copy_from_user(&code, (const void __user *)address, sizeof(code)))
        return -EFAULT;
    mmap_read_lock(current->mm);
    area = find_vma(current->mm, address);
    if (area && area->vm_start <= address && area->vm_file) {
        file = get_file(area->vm_file);
        offset = (area->vm_pgoff << PAGE_SHIFT) + address - area->vm_start;
    }
    mmap_read_unlock(current->mm);
    if (!file)
        return -EINVAL;
    breakpoint = pt_breakpoint_get(file_inode(file), offset, code, &probe->scope);
    if (IS_ERR(breakpoint) || breakpoint->file) {
        fput(file);
        return PTR_ERR_OR_ZERO(breakpoint) ?: -EINVAL;
    }
    breakpoint->file = file;
    breakpoint->is_specimen = true;
    breakpoint->specimen = specimen;
    breakpoint->is_exit = specimen == PT_SPECIMEN_EXIT;
    if (specimen == PT_SPECIMEN_ENTRY) {
        breakpoint->needs_own_stack = true;
        breakpoint->probes = probe;
        probe->breakpoint = breakpoint;
    }
    return pt_breakpoint_place(breakpoint, NULL);
}

static void set_user_traps_known(bool are_known)
{
    for (u32 kind = 0; kind < PT_INSTRUCTION_KINDS; kind++)
        pt_user_traps.kinds[kind].is_known = are_known;
    pt_user_traps.closing_return.is_known = pt_user_traps.wait.is_known = are_known;
}

int pt_user_specimens_probe(const struct pt_user_specimens __user *argument)
{
    struct user_calibration *calibration;
    struct pt_user_specimens specimens;
    bool has_sites = false;
    int error;

    EACH_SITE_OF(live, PT_FAMILY_PROCESS)
        has_sites = true;
    if (!has_sites || !pt_config.call_counters || user_calibration)
        return 0;
    if (copy_from_user(&specimens, argument, sizeof(specimens)))
        return -EFAULT;
    calibration = user_calibration = pt_reserve(1, sizeof(*calibration));
    if (!calibration)
        return -ENOMEM;
    pt_site_init_own(&calibration->live, &user_specimen_site);
    calibration->probe =
        (struct pt_process_probe){&calibration->live, .scope.pid = current->tgid, .follows_calls = true};
    set_user_traps_known(true);
    error = pt_search_cost_start() ?: pt_breakpoints_open();
    for (u32 i = 0; !error && i < PT_USER_SPECIMENS; i++)
        error = probe_user_specimen(calibration, i, specimens.addresses[i]);
    /* The calls that meet a uprobe are then unmeasured. */
    return error == -ENOMEM ? error : !error;
}

static int compare_steps(const void *a, const void *b)
{
    return *(const s64 *)a < *(const s64 *)b ? -1 : *(const s64 *)a > *(const s64 *)b;
}

/* The median. It leaves the samples sorted. */
static s64 usual_step(u32 specimen, u32 counter)
{
    struct step_samples *step = &user_calibration->steps[specimen];

    sort(step->values[counter], step->count, sizeof(s64), compare_steps, NULL);
    return step->values[counter][step->count / 2];
}

static struct pt_calibration_report derive_user_traps(u32 i)
{
    const struct step_samples *stepped = &user_calibration->steps[PT_SPECIMEN_KINDS + PT_IS_STEPPED];
    const s64 turns = usual_step(PT_SPECIMEN_LONG_LOOP, i) - usual_step(PT_SPECIMEN_SHORT_LOOP, i);
    const s64 instruction = max(DIV_ROUND_CLOSEST(turns, 2LL * PT_SPECIMEN_TURNS), 0LL);
    const s64 search = usual_step(SEARCHES, i);
    struct pt_trap *kinds = pt_user_traps.kinds;

    for (u32 kind = 0; kind < PT_INSTRUCTION_KINDS; kind++)
        kinds[kind].columns[i].after = usual_step(PT_SPECIMEN_KINDS + kind, i) - 2 * instruction;
    pt_user_traps.instruction[i] = instruction;
    pt_user_traps.wait.columns[i].after = usual_step(AFTER_WAITS, i) - usual_step(WAITING_SPECIMEN, i);
    pt_user_traps.closing_return.columns[i].after = kinds[PT_IS_RETURN].columns[i].after + instruction;
    return (struct pt_calibration_report){
        .inner = kinds[PT_IS_STEPPED].columns[i].after + search,
        .outer = kinds[PT_IS_STEPPED].columns[i].after + kinds[PT_IS_RETURN].columns[i].after + 2 * search,
        .spread = stepped->values[i][stepped->count - 1 - stepped->count / 10] -
                  stepped->values[i][stepped->count / 10]};
}

void pt_user_specimens_finish(void)
{
    static struct pt_calibration_report reports[PT_MAX_EVENTS];
    bool is_calibrated = true;

    if (!user_calibration)
        return;
    pt_breakpoints_close();
    for (u32 specimen = 0; specimen <= AFTER_WAITS; specimen++)
        is_calibrated &= user_calibration->steps[specimen].count >= LEAST_SAMPLES;
    for (u32 i = 0; is_calibrated && i < pt_config.call_counters; i++)
        reports[i] = derive_user_traps(i);
    set_user_traps_known(is_calibrated);
    if (is_calibrated)
        pt_calibration_report(PT_UPROBE, reports);
    else
        pt_calibration_fails(PT_UPROBE);
    user_calibration = NULL;
}

#else

int pt_user_specimens_probe(const struct pt_user_specimens __user *argument)
{
    return 0;
}

#endif
