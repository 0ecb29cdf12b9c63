// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/calibrate.h"

#include "kernel/hit.h"
#include "kernel/output.h"

#include <linux/cpu.h>
#include <linux/sort.h>
#include <linux/workqueue.h>

enum {
    WARM_UP_RUNS = 4,
    SAMPLES = 40,
    MAX_RUNS = 4 * SAMPLES,
};

static DEFINE_MUTEX(calibration_lock);
static s64 samples[PT_MAX_EVENTS][SAMPLES];
static struct pt_cost own_cost;
static u64
    call_storage[(sizeof(struct pt_call) + PT_MAX_EVENTS * sizeof(struct pt_call_column)) / sizeof(u64)];

static struct pt_calibration_report reports[PT_CALIBRATION_COUNT][PT_MAX_EVENTS];
static unsigned long unsent;

static PT_FLATTEN bool run_in_call(void (*body)(void))
{
    static const struct pt_trap_cost no_trap;
    struct pt_call *call = (struct pt_call *)call_storage;
    struct pt_hit hit;
    bool closed;

    if (!pt_hit_begin(&hit))
        return false;
    pt_call_open(&hit.cpu->account, call, PT_NO_ROW, PT_NO_PATH);
    hit.cpu->call = call;
    pt_hit_end(&hit);
    body();
    if (!pt_hit_begin(&hit))
        return false;
    closed = pt_call_close(&hit.cpu->account, call, &hit.cpu->begin, &no_trap, &own_cost);
    pt_hit_end(&hit);
    return closed;
}

/* A module that arrives is calibrated for while the script runs, so the task may be inside a measured call.
 */
static void run_lone(void (*body)(void))
{
    static struct pt_ledger aside;
    struct pt_cpu *cpu = raw_cpu_read(pt_cpus);
    const bool has_calls = pt_task_has_calls(&cpu->account);
    static const struct pt_reading standstill;

    pt_settle(cpu);
    if (has_calls)
        pt_task_suspend(&cpu->account, &standstill, &aside);
    body();
    if (has_calls) {
        pt_task_restore(&cpu->account, &aside);
        pt_task_resume(&cpu->account, &standstill);
    }
}

static bool run_trial(const struct pt_trial *trial)
{
    bool counts = true;

    preempt_disable();
    local_irq_disable();
    if (trial->prepare)
        trial->prepare();
    if (trial->is_lone)
        run_lone(trial->body);
    else
        counts = run_in_call(trial->body) && own_cost.interrupts == trial->interrupts;
    local_irq_enable();
    preempt_enable();
    return counts;
}

static int compare_samples(const void *a, const void *b)
{
    return *(const s64 *)a < *(const s64 *)b ? -1 : *(const s64 *)a > *(const s64 *)b;
}

bool pt_estimate(const struct pt_trial *trial, struct pt_estimate *estimate)
{
    const struct pt_cost *source = trial->source ?: &own_cost;
    u32 taken = 0;

    *estimate = (struct pt_estimate){};
    for (u32 run = 0; run < MAX_RUNS && taken < SAMPLES; run++) {
        if (!run_trial(trial) || run < WARM_UP_RUNS)
            continue;
        for (u32 i = 0; i < pt_config.call_counters; i++)
            samples[i][taken] = source->missing & BIT(i) ? 0 : source->columns[i].net;
        taken++;
    }
    if (taken < SAMPLES)
        return false;

    for (u32 i = 0; i < pt_config.call_counters; i++) {
        s64 sum = 0;

        sort(samples[i], SAMPLES, sizeof(s64), compare_samples, NULL);
        for (u32 sample = SAMPLES / 4; sample < SAMPLES - SAMPLES / 4; sample++)
            sum += samples[i][sample];
        estimate->values[i] = DIV_ROUND_CLOSEST(sum, SAMPLES / 2);
        estimate->spreads[i] = samples[i][SAMPLES - 1 - SAMPLES / 10] - samples[i][SAMPLES / 10];
    }
    return true;
}

void pt_copy_traps(struct pt_cpu *to, struct pt_cpu *from, u32 mechanism)
{
    memcpy(to->traps[mechanism], from->traps[mechanism], sizeof(to->traps[mechanism]));
}

struct job {
    const struct pt_calibrator *calibrator;
    u32 subject;
};

/* The report gives the greatest of the CPUs' figures. */
static long calibrate_here(void *data)
{
    static struct pt_calibration_report here[PT_MAX_EVENTS];
    const struct job *job = data;

    memset(here, 0, sizeof(here));
    job->calibrator->measure(raw_cpu_read(pt_cpus), job->subject, here);
    for (u32 i = 0; i < pt_config.call_counters; i++) {
        struct pt_calibration_report *report = &reports[job->subject][i];

        report->inner = max(report->inner, here[i].inner);
        report->lone = max(report->lone, here[i].lone);
        report->outer = max(report->outer, here[i].outer);
        report->spread = max(report->spread, here[i].spread);
    }
    return 0;
}

void pt_calibrate(const struct pt_calibrator *calibrator, u32 subject)
{
    struct job job = {calibrator, subject};
    u32 number;

    /* A module may arrive, and need calibrating, while other probes attach. */
    mutex_lock(&calibration_lock);
    cpus_read_lock();
    for_each_online_cpu(number)
        work_on_cpu(number, calibrate_here, &job);
    for_each_possible_cpu(number)
        if (!cpu_online(number))
            calibrator->copy(per_cpu(pt_cpus, number), per_cpu(pt_cpus, cpumask_first(cpu_online_mask)),
                             subject);
    cpus_read_unlock();
    mutex_unlock(&calibration_lock);
    /* Pairs with test_and_clear_bit below. */
    smp_mb__before_atomic();
    set_bit(subject, &unsent);
}

void pt_calibrations_send(void)
{
    for (u32 subject = 0; subject < PT_CALIBRATION_COUNT; subject++)
        if (test_and_clear_bit(subject, &unsent))
            pt_output_send(&pt_process_worker, PT_RECORD_CALIBRATION, subject, reports[subject],
                           pt_config.call_counters * sizeof(reports[0][0]), NULL, 0);
}
