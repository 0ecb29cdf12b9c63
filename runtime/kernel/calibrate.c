// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/calibrate.h"

#include "arch/arch.h"
#include "kernel/hit.h"
#include "kernel/output.h"
#include "kernel/visit.h"

#include <linux/cpu.h>
#include <linux/sort.h>

enum {
    WARM_UP_RUNS = 4,
    SAMPLES = 40,
    MAX_RUNS = 8 * SAMPLES,
    LOOP_TURNS = 64,
    LEAST_STEADY_STEP = 16,
};

struct pt_trial_log {
    u32 count;
    bool is_sound;
    s64 steps[PT_MAX_TRIAL_STEPS][PT_MAX_EVENTS];
    struct pt_trap *traps[PT_MAX_TRIAL_STEPS];
};

/* It guards all of these. */
static DEFINE_MUTEX(calibration_lock);
static struct pt_trial_log trial_log;
static struct pt_cost own_cost;
static s64 total_samples[PT_MAX_EVENTS][SAMPLES], step_samples[PT_MAX_TRIAL_STEPS][PT_MAX_EVENTS][SAMPLES];
static u64
    call_storage[(sizeof(struct pt_call) + PT_MAX_EVENTS * sizeof(struct pt_call_column)) / sizeof(u64)];

static struct pt_calibration_report reports[PT_CALIBRATION_COUNT][PT_MAX_EVENTS];
static unsigned long unsent, failed_subjects;
static struct cpumask held_cpus, visited_cpus;

noinline void pt_trial_log_step(struct pt_cpu *cpu)
{
    struct pt_trial_log *log = cpu->trial_log;
    const struct pt_trap_sum *sum = pt_trap_sum_of(cpu, cpu->account.trap);

    if (log->count++ >= PT_MAX_TRIAL_STEPS)
        return;
    log->is_sound &= !sum || sum->is_sound;
    log->traps[log->count - 1] = sum ? sum->base : (struct pt_trap *)cpu->account.trap;
    for (u32 i = 0; i < pt_config.call_counters; i++)
        log->steps[log->count - 1][i] = cpu->account.step[i].net;
}

PT_FLATTEN void pt_mark(void)
{
    struct pt_hit hit;

    if (!pt_hit_begin(&hit))
        return;
    pt_hit_advance(hit.cpu, &pt_no_trap);
    pt_hit_end(&hit);
}

static PT_FLATTEN bool run_in_call(void (*body)(void))
{
    struct pt_call *call = (struct pt_call *)call_storage;
    struct pt_hit hit;
    bool closed;

    if (!pt_hit_begin(&hit))
        return false;
    pt_hit_advance(hit.cpu, &pt_no_trap);
    pt_call_open(&hit.cpu->account, call, PT_NO_ROW, PT_NO_PATH, false);
    trial_log.count = 0;
    trial_log.is_sound = true;
    hit.cpu->trial_log = &trial_log;
    pt_hit_end(&hit);
    body();
    /* The CPU is never busy here: it was not before, and hits nest. */
    if (!pt_hit_begin(&hit))
        return false;
    pt_hit_advance(hit.cpu, &pt_no_trap);
    hit.cpu->trial_log = NULL;
    closed = pt_call_close(&hit.cpu->account, call, &own_cost);
    pt_hit_end(&hit);
    return closed;
}

static bool run_trial(const struct pt_trial *trial)
{
    bool counts;

    if (!trial->is_preemption_due)
        preempt_disable();
    if (trial->irq_state == PT_IRQS_OFF)
        local_irq_disable();
    if (trial->is_preemption_due)
        set_preempt_need_resched();
    if (trial->prepare)
        trial->prepare();
    counts = run_in_call(trial->body);
    if (trial->is_preemption_due && !tif_need_resched())
        clear_preempt_need_resched();
    if (trial->irq_state == PT_IRQS_OFF)
        local_irq_enable();
    if (!trial->is_preemption_due)
        preempt_enable();
    return counts && trial_log.is_sound && own_cost.interrupts == trial->interrupts &&
           (!trial->steps || trial_log.count == trial->steps);
}

static int compare_samples(const void *a, const void *b)
{
    return *(const s64 *)a < *(const s64 *)b ? -1 : *(const s64 *)a > *(const s64 *)b;
}

/* It leaves them sorted. */
static s64 middle_mean(s64 *samples)
{
    s64 sum = 0;

    sort(samples, SAMPLES, sizeof(*samples), compare_samples, NULL);
    for (u32 i = SAMPLES / 4; i < SAMPLES - SAMPLES / 4; i++)
        sum += samples[i];
    return DIV_ROUND_CLOSEST(sum, SAMPLES / 2);
}

bool pt_estimate(const struct pt_trial *trial, struct pt_estimate *estimate)
{
    u32 taken = 0;

    for (u32 run = 0; run < (taken ? MAX_RUNS : SAMPLES) && taken < SAMPLES; run++) {
        if (!pt_visit_goes_on())
            return false;
        if (!run_trial(trial) || run < WARM_UP_RUNS)
            continue;
        for (u32 i = 0; i < pt_config.call_counters; i++) {
            total_samples[i][taken] = own_cost.columns[i].net;
            for (u32 step = 0; step < trial->steps; step++)
                step_samples[step][i][taken] = trial_log.steps[step][i];
        }
        memcpy(estimate->traps, trial_log.traps, sizeof(estimate->traps));
        taken++;
    }
    if (taken < SAMPLES)
        return false;

    for (u32 i = 0; i < pt_config.call_counters; i++) {
        estimate->total[i] = middle_mean(total_samples[i]);
        estimate->spreads[i] = total_samples[i][SAMPLES - 1 - SAMPLES / 10] - total_samples[i][SAMPLES / 10];
        for (u32 step = 0; step < trial->steps; step++)
            estimate->steps[step][i] = middle_mean(step_samples[step][i]);
    }
    return true;
}

struct job {
    pt_calibrator *calibrator;
    const void *data;
    u32 subject;
    struct pt_cpu *cpu;
    bool is_known;
};

static struct pt_calibration_report here[PT_MAX_EVENTS];

static void calibrate_here(void *data)
{
    struct job *job = data;

    job->is_known = job->calibrator(job->cpu, job->data, here) &&
                    pt_calibrate_with_locks(job->cpu, job->calibrator, job->data);
}

/* The report gives the greatest of the CPUs' figures. */
static void calibrate_on(u32 number, struct job *job)
{
    memset(here, 0, sizeof(here));
    job->cpu = per_cpu(pt_cpus, number);
    if (!pt_visit(number, calibrate_here, job)) {
        cpumask_set_cpu(number, &held_cpus);
        return;
    }
    cpumask_set_cpu(number, &visited_cpus);
    if (!job->is_known) {
        pt_calibration_fails(job->subject);
        return;
    }
    for (u32 i = 0; i < pt_config.call_counters; i++) {
        struct pt_calibration_report *report = &reports[job->subject][i];

        report->inner = max(report->inner, here[i].inner);
        report->outer = report->outer ? max(report->outer, here[i].outer) : here[i].outer;
        report->spread = max(report->spread, here[i].spread);
    }
    /* Pairs with test_and_clear_bit below. */
    smp_mb__before_atomic();
    set_bit(job->subject, &unsent);
}

static void copy_calibration(struct pt_cpu *to, const struct pt_cpu *from)
{
    to->traps = from->traps;
#ifdef CONFIG_LOCKDEP
    memcpy(to->locked_traps, from->locked_traps, sizeof(to->locked_traps));
#endif
    to->lone_ticks = from->lone_ticks;
    to->account.rules = from->account.rules;
}

static u8 traits_of(u32 number)
{
    const bool is_selective = pt_config.cgroup[0] || (pt_script.flags & PT_MEASURES_ONLY_TARGET);

    BUILD_BUG_ON(NR_CPUS > PT_MAX_CPUS);
    return pt_config.cpu_traits[number] & ~(is_selective ? 0 : PT_CPU_LACKS_SELECTION);
}

/* A CPU of the same kind that has been calibrated, or null. */
static const struct pt_cpu *find_stand_in(u32 number)
{
    u32 other;

    for_each_cpu(other, &visited_cpus)
        if (!((traits_of(other) ^ traits_of(number)) & PT_CPU_KIND))
            return per_cpu(pt_cpus, other);
    return NULL;
}

/* Every CPU that the run is about, and then others only for a kind of core that still has no figures. */
static void visit_cpus(struct job *job)
{
    static const u8 avoided[] = {PT_CPU_IS_ISOLATED | PT_CPU_LACKS_SELECTION, PT_CPU_IS_ISOLATED, 0};
    u32 number;

    cpumask_clear(&visited_cpus);
    for (u32 pass = 0; pass < ARRAY_SIZE(avoided); pass++)
        for_each_online_cpu(number)
            if (!(traits_of(number) & avoided[pass]) && !cpumask_test_cpu(number, &held_cpus) &&
                !(pass && find_stand_in(number)))
                calibrate_on(number, job);
}

static void lend_calibrations(void)
{
    const struct pt_cpu *any = per_cpu(pt_cpus, cpumask_first(&visited_cpus));
    u32 number;

    for_each_possible_cpu(number)
        if (!cpumask_test_cpu(number, &visited_cpus))
            copy_calibration(per_cpu(pt_cpus, number), find_stand_in(number) ?: any);
}

void pt_calibrate(pt_calibrator *calibrator, const void *data, u32 subject)
{
    struct job job = {calibrator, data, subject};

    /* A module may arrive, and need calibrating, while other probes attach. */
    mutex_lock(&calibration_lock);
    cpus_read_lock();
    visit_cpus(&job);
    if (cpumask_empty(&visited_cpus))
        pt_calibration_fails(subject);
    else
        lend_calibrations();
    cpus_read_unlock();
    mutex_unlock(&calibration_lock);
}

void pt_calibration_report(u32 subject, const struct pt_calibration_report *figures)
{
    memcpy(reports[subject], figures, sizeof(reports[subject]));
    set_bit(subject, &unsent);
}

void pt_calibration_fails(u32 subject)
{
    set_bit(subject, &failed_subjects);
}

bool pt_calibration_failed(u32 subject)
{
    return test_bit(subject, &failed_subjects);
}

static unsigned long loop_turns;

static void run_loop(void)
{
    pt_arch_known_loop(READ_ONCE(loop_turns));
}

static void check_preemption(void)
{
    preempt_disable_notrace();
    pt_mark();
    preempt_enable_notrace();
    pt_mark();
    barrier();
}

bool pt_estimate_preemption(void (*body)(void), u32 steps, struct pt_trap *const *extras)
{
    static struct pt_estimate passed, due;

    /* A trial leaves out the runs that meet an unknown cost. */
    for (u32 step = 0; step < steps; step++)
        if (extras[step])
            extras[step]->is_known = true;
    if (!IS_ENABLED(CONFIG_PREEMPTION))
        return true;
    if (!pt_estimate(&(struct pt_trial){.body = body, .steps = steps}, &passed) ||
        !pt_estimate(&(struct pt_trial){.body = body, .steps = steps, .is_preemption_due = true}, &due))
        return false;
    for (u32 step = 0; step < steps; step++)
        for (u32 i = 0; extras[step] && i < pt_config.call_counters; i++)
            extras[step]->columns[i].after += due.steps[step][i] - passed.steps[step][i];
    return true;
}

/* Its two readings are most of a lone call's time, and far more where a hypervisor traps them. */
static u64 time_lone_call(void)
{
    static struct pt_reading reading;
    u64 ticks;

    local_irq_disable();
    ticks = pt_arch_ticks();
    for (u32 i = 0; i < 2 * SAMPLES; i++)
        pt_counters_read(raw_cpu_read(pt_cpus), &reading);
    ticks = pt_arch_ticks() - ticks;
    local_irq_enable();
    return DIV_ROUND_UP(2 * ticks, SAMPLES);
}

static bool measure_readings(struct pt_cpu *cpu, const void *unused, struct pt_calibration_report *reports)
{
    static const struct pt_trial loop = {.body = run_loop, .steps = 1};
    static struct pt_estimate shorter, longer;
    struct pt_rules *rules = &cpu->account.rules;

    loop_turns = 1;
    if (!pt_estimate(&loop, &shorter))
        return false;
    loop_turns += LOOP_TURNS;
    if (!pt_estimate(&loop, &longer))
        return false;
    for (u32 i = 0; i < rules->counters; i++) {
        cpu->traps.instruction[i] = DIV_ROUND_CLOSEST(longer.total[i] - shorter.total[i], 2 * LOOP_TURNS);
        cpu->traps.half_reading[i] = shorter.total[i] / 2;
        reports[i] = (struct pt_calibration_report){.outer = shorter.total[i], .spread = shorter.spreads[i]};
        if (shorter.total[i] >= LEAST_STEADY_STEP + (s64)shorter.spreads[i])
            rules->steady |= rules->from_pmu & BIT(i);
    }
    cpu->lone_ticks = time_lone_call();
    return pt_estimate_preemption(check_preemption, 3,
                                  (struct pt_trap *[]){NULL, &cpu->traps.callback_preemption, NULL});
}

void pt_calibrate_readings(void)
{
    pt_calibrate(measure_readings, NULL, PT_READING);
}

/* Without a PMU no NMI can be raised to calibrate, and few come. That matters only once a call has met one.
 */
static unsigned long harmless_failures(void)
{
    u32 number;

    for_each_possible_cpu(number)
        if (READ_ONCE(per_cpu(pt_cpus, number)->met_nmi))
            return 0;
    return BIT(PT_NMI_RESIDUE);
}

void pt_calibrations_send(struct pt_status *status)
{
    status->held_cpus = cpumask_weight(&held_cpus);
    status->first_held_cpu = cpumask_first(&held_cpus);
    status->uncalibrated = READ_ONCE(failed_subjects) & ~harmless_failures();
    for (u32 subject = 0; subject < PT_CALIBRATION_COUNT; subject++)
        if (test_and_clear_bit(subject, &unsent))
            pt_output_send(&pt_process_worker, PT_RECORD_CALIBRATION, subject, reports[subject],
                           pt_config.call_counters * sizeof(reports[0][0]), NULL, 0);
}
