// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/residues.h"

#include "arch/arch.h"
#include "compat/hrtimer.h"
#include "kernel/calibrate.h"
#include "kernel/tracking.h"

#include <linux/delay.h>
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
    hrtimer_start(&soft_timer, 0, HRTIMER_MODE_REL_PINNED_SOFT);
    udelay(DELIVERY_US);
}

static void let_interrupts_in(void)
{
    local_irq_enable();
    pt_arch_known_loop(WINDOW_LOOPS);
    local_irq_disable();
}

static void do_nothing(void)
{
}

/* Keeps what the trial cost beyond `quiet`, where that is the first figure or a smaller one. */
static void keep_least(const struct pt_trial *trial, bool *known, struct pt_calibration_report *reports)
{
    if (!pt_estimate(trial, &disturbed))
        return;
    for (u32 i = 0; i < pt_config.call_counters; i++) {
        s64 residue = max(disturbed.values[i] - quiet.values[i], 0LL);

        if (!*known || residue < reports[i].outer)
            reports[i] = (struct pt_calibration_report){.outer = residue, .spread = disturbed.spreads[i]};
    }
    *known = true;
}

static s64 *residues_of(struct pt_cpu *cpu, u32 subject)
{
    if (subject == PT_SWITCH_RESIDUE)
        return cpu->account.switch_residue;
    return cpu->account.interrupt_residue[subject == PT_HARD_INTERRUPT_RESIDUE];
}

/* Sources of interrupts differ a little. The least is taken, so that no call comes out cheaper than it is. */
static const struct {
    u32 subject;
    void (*quiet_body)(void);
    struct pt_trial trial;
} trials[] = {
    {PT_HARD_INTERRUPT_RESIDUE,
     let_interrupts_in,
     {.prepare = raise_work_interrupt, .body = let_interrupts_in, .interrupts = 1}},
    {PT_HARD_INTERRUPT_RESIDUE,
     let_interrupts_in,
     {.prepare = raise_timer_interrupt, .body = let_interrupts_in, .interrupts = 1}},
    {PT_SOFT_INTERRUPT_RESIDUE,
     let_interrupts_in,
     {.prepare = raise_soft_interrupt, .body = let_interrupts_in, .interrupts = 2}},
    {PT_SWITCH_RESIDUE, do_nothing, {.body = pt_tracking_rehearse_switch}},
};

static void measure(struct pt_cpu *cpu, u32 subject, struct pt_calibration_report *reports)
{
    const struct pt_rules *rules = &cpu->account.rules;
    bool known = false;

    for (u32 i = 0; i < ARRAY_SIZE(trials); i++)
        if (trials[i].subject == subject &&
            pt_estimate(&(struct pt_trial){.body = trials[i].quiet_body}, &quiet))
            keep_least(&trials[i].trial, &known, reports);
    hrtimer_cancel(&hard_timer);
    hrtimer_cancel(&soft_timer);
    irq_work_sync(&work);

    for (u32 i = 0; i < rules->counters; i++) {
        /* Elapsed time goes on through interrupts and switches. */
        if ((rules->wall_counters | rules->offcpu_counters) & BIT(i))
            reports[i] = (struct pt_calibration_report){};
        residues_of(cpu, subject)[i] = reports[i].outer;
    }
}

static void copy(struct pt_cpu *to, struct pt_cpu *from, u32 subject)
{
    memcpy(residues_of(to, subject), residues_of(from, subject), PT_MAX_EVENTS * sizeof(s64));
}

void pt_residues_calibrate(void)
{
    static const struct pt_calibrator calibrator = {.measure = measure, .copy = copy};

    if (!pt_config.call_counters)
        return;
    hrtimer_setup(&hard_timer, on_timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
    hrtimer_setup(&soft_timer, on_timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_SOFT);
    pt_calibrate(&calibrator, PT_SWITCH_RESIDUE);
    if (pt_config.flags & PT_WITH_INTERRUPTS)
        return;
    /* In this order: a softirq's trial holds a hard interrupt, whose residue must be known. */
    pt_calibrate(&calibrator, PT_HARD_INTERRUPT_RESIDUE);
    if (!IS_ENABLED(CONFIG_PREEMPT_RT))
        pt_calibrate(&calibrator, PT_SOFT_INTERRUPT_RESIDUE);
}
