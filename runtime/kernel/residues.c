// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/residues.h"

#include "arch/arch.h"
#include "compat/hrtimer.h"
#include "kernel/calibrate.h"
#include "kernel/tracking.h"

#include <linux/delay.h>
#include <linux/interrupt.h>
#include <linux/irq_work.h>

enum {
    DELIVERY_US = 20,  /* for an interrupt that was asked for to become pending */
    WINDOW_LOOPS = 32, /* for a pending one to be taken */
};

static struct hrtimer hard_timer, soft_timer;
static struct pt_estimate quiet, disturbed;

static enum hrtimer_restart on_timer(struct hrtimer *timer)
{
    return HRTIMER_NORESTART;
}

static void on_tasklet(struct tasklet_struct *unused)
{
}

/* Of all softirqs, a tasklet has the shortest way in. */
static DECLARE_TASKLET(tasklet, on_tasklet);

static enum hrtimer_restart on_soft_timer(struct hrtimer *timer)
{
    tasklet_schedule(&tasklet);
    return HRTIMER_NORESTART;
}

static void on_work(struct irq_work *work)
{
}

static struct irq_work work = IRQ_WORK_INIT_HARD(on_work);

static void raise_work_interrupt(void)
{
    irq_work_queue(&work);
    udelay(DELIVERY_US);
}

static void raise_timer_interrupt(void)
{
    hrtimer_start(&hard_timer, 0, HRTIMER_MODE_REL_PINNED_HARD);
    udelay(DELIVERY_US);
}

/* The timer's interrupt comes first, and the softirq on the way out of it. */
static void raise_soft_interrupt(void)
{
    hrtimer_start(&soft_timer, 0, HRTIMER_MODE_REL_PINNED_HARD);
    udelay(DELIVERY_US);
}

static void let_interrupts_in(void)
{
    local_irq_enable();
    pt_arch_known_loop(WINDOW_LOOPS);
    local_irq_disable();
}

static void stay_quiet(void)
{
}

static s64 *residues_of(struct pt_cpu *cpu, u32 subject)
{
    if (subject == PT_SWITCH_RESIDUE)
        return cpu->account.switch_residue;
    return cpu->account.interrupt_residue[subject - PT_SOFT_INTERRUPT_RESIDUE];
}

static const struct pt_trial trials[PT_CALIBRATION_COUNT] = {
    [PT_TIMER_INTERRUPT_RESIDUE] = {.prepare = raise_timer_interrupt,
                                    .body = let_interrupts_in,
                                    .interrupts = 1},
    [PT_HARD_INTERRUPT_RESIDUE] = {.prepare = raise_work_interrupt,
                                   .body = let_interrupts_in,
                                   .interrupts = 1},
    [PT_SOFT_INTERRUPT_RESIDUE] = {.prepare = raise_soft_interrupt,
                                   .body = let_interrupts_in,
                                   .interrupts = 2},
    [PT_SWITCH_RESIDUE] = {.body = pt_tracking_rehearse_switch},
};

static void measure_residue(struct pt_cpu *cpu, u32 subject, struct pt_calibration_report *reports)
{
    const struct pt_rules *rules = &cpu->account.rules;
    const struct pt_trial *trial = &trials[subject];
    const struct pt_trial baseline = {.body = trial->prepare ? trial->body : stay_quiet};
    bool known = pt_estimate(&baseline, &quiet) && pt_estimate(trial, &disturbed);

    hrtimer_cancel(&hard_timer);
    hrtimer_cancel(&soft_timer);
    tasklet_kill(&tasklet);
    irq_work_sync(&work);
    for (u32 i = 0; known && i < rules->counters; i++) {
        s64 residue = max(disturbed.values[i] - quiet.values[i], 0LL),
            timer = cpu->account.interrupt_residue[PT_TIMER][i];

        /* Elapsed time goes on through interrupts and switches. */
        if ((rules->wall_counters | rules->offcpu_counters) & BIT(i))
            continue;
        /* The least of the sources that can be tried stands for the rest, so that no call comes out too
         * cheap. */
        if (subject == PT_HARD_INTERRUPT_RESIDUE && timer)
            residue = min(residue, timer);
        reports[i] = (struct pt_calibration_report){.outer = residue, .spread = disturbed.spreads[i]};
        residues_of(cpu, subject)[i] = residue;
    }
}

static void copy_residue(struct pt_cpu *to, struct pt_cpu *from, u32 subject)
{
    memcpy(residues_of(to, subject), residues_of(from, subject), PT_MAX_EVENTS * sizeof(s64));
}

void pt_residues_calibrate(void)
{
    static const struct pt_calibrator calibrator = {.measure = measure_residue, .copy = copy_residue};

    if (!pt_config.call_counters)
        return;
    hrtimer_setup(&hard_timer, on_timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
    hrtimer_setup(&soft_timer, on_soft_timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
    pt_calibrate(&calibrator, PT_SWITCH_RESIDUE);
    if (pt_config.flags & PT_WITH_INTERRUPTS)
        return;
    /* In this order: a softirq's trial holds a timer's interrupt, whose residue must be known. */
    pt_calibrate(&calibrator, PT_TIMER_INTERRUPT_RESIDUE);
    pt_calibrate(&calibrator, PT_HARD_INTERRUPT_RESIDUE);
    if (!IS_ENABLED(CONFIG_PREEMPT_RT))
        pt_calibrate(&calibrator, PT_SOFT_INTERRUPT_RESIDUE);
}
