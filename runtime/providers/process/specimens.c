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

/* Each step is named by the hit that ends it. */
enum {
    TO_OUTER = 1,
    TO_SHORT_LOOP,
    IN_SHORT_LOOP,
    TO_LONG_LOOP,
    IN_LONG_LOOP,
    IN_WITH_RETURN = IN_LONG_LOOP + 2, /* and every second one, for the other kinds */
    AFTER_ENTRY_ONLY = IN_WITH_RETURN + 2 * PT_INSTRUCTION_KINDS, /* and those that follow */
    IN_OUTERMOST_LEAF = AFTER_ENTRY_ONLY + PT_INSTRUCTION_KINDS + 4,
    SPECIMEN_HITS,

    SPECIMEN_PROBES = sizeof(struct pt_user_specimens) / sizeof(pt_u64),
    COLD_RUNS = 4,
    LEAST_SAMPLES = 8,
};

static struct user_calibration {
    struct pt_process_probe probes[SPECIMEN_PROBES];
    struct pt_live_site with_return, entry_only;
    u32 runs, hit;
    struct step_samples {
        u32 count;
        s64 values[PT_MAX_EVENTS][PT_SPECIMEN_RUNS];
    } steps[SPECIMEN_HITS];
} * user_calibration;

static void ignore_user_return(struct pt_context *c)
{
}

/* A site that wants each call's cost keeps the account watching. */
static const struct pt_handler cost_handler = {.run = ignore_user_return, .flags = PT_USES_COST};
static const struct pt_step cost_step = {.handler = &cost_handler};
static const struct pt_site user_specimen_sites[] = {{.return_steps = &cost_step, .return_step_count = 1},
                                                     {}};

void pt_user_specimen_log(struct pt_cpu *cpu, const struct pt_process_probe *probe, bool is_return,
                          bool is_clean)
{
    struct user_calibration *calibration = user_calibration;
    struct step_samples *step;

    if (probe == calibration->probes && !is_return) {
        calibration->runs++;
        calibration->hit = 0;
        return;
    }
    if (++calibration->hit >= SPECIMEN_HITS || calibration->runs <= COLD_RUNS || !is_clean)
        return;
    step = &calibration->steps[calibration->hit];
    if (step->count == PT_SPECIMEN_RUNS)
        return;
    for (u32 i = 0; i < pt_config.call_counters; i++)
        step->values[i][step->count] = cpu->account.step[i].net;
    step->count++;
}

static int probe_user_specimen(struct pt_process_probe *probe, unsigned long address,
                               struct pt_live_site *live, enum pt_instruction_kind kind)
{
    const struct vm_area_struct *area;

    mmap_read_lock(current->mm);
    area = find_vma(current->mm, address);
    if (area && area->vm_start <= address && area->vm_file) {
        probe->file = area->vm_file->f_path;
        path_get(&probe->file);
        probe->uprobe.inode = file_inode(area->vm_file);
        probe->uprobe.offset = (area->vm_pgoff << PAGE_SHIFT) + address - area->vm_start;
    }
    mmap_read_unlock(current->mm);
    probe->live = live;
    probe->pid = current->tgid;
    probe->is_specimen = true;
    return probe->uprobe.inode ? pt_process_probe_register(probe, kind, 0) : -EINVAL;
}

static void set_user_traps_known(bool are_known)
{
    for (u32 call = 0; call < PT_USER_CALL_KINDS; call++) {
        for (u32 kind = 0; kind < PT_INSTRUCTION_KINDS; kind++)
            pt_user_traps.entries[call][kind].is_known = are_known;
        pt_user_traps.exits[call].is_known = are_known;
    }
}

int pt_user_specimens_probe(const struct pt_user_specimens __user *argument)
{
    struct user_calibration *calibration;
    struct pt_user_specimens specimens;
    struct pt_process_probe *probe;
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
    pt_site_init_own(&calibration->with_return, &user_specimen_sites[0]);
    pt_site_init_own(&calibration->entry_only, &user_specimen_sites[1]);
    set_user_traps_known(true);
    probe = calibration->probes;
    error = probe_user_specimen(probe++, specimens.outermost, &calibration->with_return, PT_IS_STEPPED);
    error = error ?: probe_user_specimen(probe++, specimens.outer, &calibration->with_return, PT_IS_STEPPED);
    error = error ?: probe_user_specimen(probe++, specimens.loop, &calibration->with_return, PT_IS_STEPPED);
    for (u32 kind = 0; !error && kind < PT_INSTRUCTION_KINDS; kind++) {
        error = probe_user_specimen(probe++, specimens.with_return[kind], &calibration->with_return, kind);
        error =
            error ?: probe_user_specimen(probe++, specimens.entry_only[kind], &calibration->entry_only, kind);
    }
    /* The calls that meet a uprobe are then unmeasured. */
    return error == -ENOMEM ? error : !error;
}

static int compare_steps(const void *a, const void *b)
{
    return *(const s64 *)a < *(const s64 *)b ? -1 : *(const s64 *)a > *(const s64 *)b;
}

/* The median. It leaves the samples sorted. */
static s64 usual_step(u32 hit, u32 counter)
{
    struct step_samples *step = &user_calibration->steps[hit];

    sort(step->values[counter], step->count, sizeof(s64), compare_steps, NULL);
    return step->values[counter][step->count / 2];
}

static struct pt_calibration_report derive_user_traps(u32 i)
{
    const struct step_samples *shortest = &user_calibration->steps[IN_SHORT_LOOP];
    const s64 instruction = max(DIV_ROUND_CLOSEST(usual_step(IN_LONG_LOOP, i) - usual_step(IN_SHORT_LOOP, i),
                                                  2LL * PT_SPECIMEN_TURNS),
                                0LL);
    const s64 stepped = usual_step(TO_SHORT_LOOP, i) - 3 * instruction;
    const s64 nesting = stepped - (usual_step(TO_OUTER, i) - 2 * instruction);
    const struct pt_trap_column exit = {.before = usual_step(IN_SHORT_LOOP, i) - 4 * instruction - stepped,
                                        .after = usual_step(TO_LONG_LOOP, i) - 2 * instruction};

    pt_user_traps.exits[PT_NESTED].columns[i] = pt_user_traps.exits[PT_OUTERMOST].columns[i] = exit;
    for (u32 kind = 0; kind < PT_INSTRUCTION_KINDS; kind++) {
        const s64 nested = usual_step(IN_WITH_RETURN + 2 * kind, i) - 3 * instruction - exit.before;

        pt_user_traps.entries[PT_NESTED][kind].columns[i].after = nested;
        pt_user_traps.entries[PT_OUTERMOST][kind].columns[i].after = nested - nesting;
        pt_user_traps.entries[PT_ENTRY_ONLY][kind].columns[i].after =
            usual_step(AFTER_ENTRY_ONLY + kind, i) - 4 * instruction;
    }
    pt_user_traps.exits[PT_OUTERMOST].columns[i].before =
        usual_step(IN_OUTERMOST_LEAF, i) - 3 * instruction -
        pt_user_traps.entries[PT_OUTERMOST][PT_IS_STEPPED_AGAIN].columns[i].after;
    return (struct pt_calibration_report){
        .inner = stepped + exit.before,
        .outer = stepped + exit.before + exit.after,
        .spread = shortest->values[i][shortest->count - 1 - shortest->count / 10] -
                  shortest->values[i][shortest->count / 10]};
}

void pt_user_specimens_finish(void)
{
    static struct pt_calibration_report reports[PT_MAX_EVENTS];
    bool is_calibrated = true;

    if (!user_calibration)
        return;
    pt_process_probes_unregister(user_calibration->probes, SPECIMEN_PROBES);
    for (u32 hit = TO_OUTER; hit < SPECIMEN_HITS; hit++)
        is_calibrated &= user_calibration->steps[hit].count >= LEAST_SAMPLES;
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
