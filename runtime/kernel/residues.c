// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/residues.h"

#include "arch/arch.h"
#include "compat/hrtimer.h"
#include "compat/irq_work.h"
#include "kernel/calibrate.h"
#include "kernel/entropy.h"

#include <linux/delay.h>
#include <linux/interrupt.h>
#include <linux/irq.h>
#include <linux/module.h>
#include <linux/perf_event.h>

enum {
    LEAST_DELIVERY_US = 20, /* for an interrupt that was asked for to become pending */
    MOST_DELIVERY_US = 500,
    WINDOW_LOOPS = 32,         /* for a pending one to be taken */
    LONGEST_WAY_OUT = 4,       /* in timer residues */
    LEAST_FOR_DEFERRAL = 4000, /* in timer residues; waking a thread costs about 4 */
    NMI_PERIOD = 10000,        /* in instructions, and a little longer than the loop */
    NMI_LOOPS = 4000,
    NMI_STRIDE = 1237, /* in turns of the loop; any that shares no factor with the period */
};

static struct hrtimer hard_timer, soft_timer;
static u32 delivery_us = LEAST_DELIVERY_US;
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
    udelay(delivery_us);
}

static void raise_timer_interrupt(void)
{
    hrtimer_start(&hard_timer, 0, HRTIMER_MODE_REL_PINNED_HARD);
    udelay(delivery_us);
}

/* The timer's interrupt comes first, and the softirq on the way out of it. */
static void raise_soft_interrupt(void)
{
    hrtimer_start(&soft_timer, 0, HRTIMER_MODE_REL_PINNED_HARD);
    udelay(delivery_us);
}

static void let_interrupts_in(void)
{
    local_irq_enable();
    pt_arch_known_loop(WINDOW_LOOPS);
    local_irq_disable();
}

/* Runs of one length can fall into step with the period, so that every NMI comes between two of them. */
static void shift_against_nmis(void)
{
    static u32 turns;

    turns = (turns + NMI_STRIDE) % (NMI_PERIOD / 2);
    pt_arch_known_loop(1 + turns);
}

static void run_through_nmi(void)
{
    pt_arch_known_loop(NMI_LOOPS);
}

/* How much more the trial costs than its body does without an interrupt. The residue is 0 until then. */
static bool measure_residue(struct pt_cpu *cpu, const struct pt_trial *trial, struct pt_residue *residue,
                            struct pt_calibration_report *reports)
{
    if (!pt_estimate(trial, &disturbed))
        return false;
    for (u32 i = 0; i < pt_config.call_counters; i++) {
        if (cpu->account.rules.keep_interrupts & BIT(i))
            continue;
        residue->values[i] = disturbed.total[i] - quiet.total[i];
        reports[i] =
            (struct pt_calibration_report){.outer = residue->values[i], .spread = disturbed.spreads[i]};
    }
    return residue->is_known = true;
}

static bool measure_interrupt(struct pt_cpu *cpu, void (*raise)(void), u32 interrupts,
                              struct pt_residue *residue, struct pt_calibration_report *reports)
{
    const struct pt_trial trial = {.prepare = raise, .body = let_interrupts_in, .interrupts = interrupts};
    bool is_known = pt_estimate(&(struct pt_trial){.body = let_interrupts_in}, &quiet);

    /* A hypervisor may take longer to deliver it. */
    while (is_known && !measure_residue(cpu, &trial, residue, reports)) {
        is_known = delivery_us < MOST_DELIVERY_US;
        delivery_us *= is_known ? 5 : 1;
    }
    hrtimer_cancel(&hard_timer);
    hrtimer_cancel(&soft_timer);
    tasklet_kill(&tasklet);
    irq_work_sync(&work);
    return is_known;
}

/* A residue that is taken from what has passed is never negative. */
static void keep_positive(struct pt_residue *residue)
{
    for (u32 i = 0; i < pt_config.call_counters; i++)
        residue->values[i] = max(residue->values[i], 0LL);
}

static bool measure_timer(struct pt_cpu *cpu, const void *unused, struct pt_calibration_report *reports)
{
    struct pt_traps *traps = &cpu->traps;

    if (!measure_interrupt(cpu, raise_timer_interrupt, 1, &traps->hard.timer, reports))
        return false;
    keep_positive(&traps->hard.timer);
    for (u32 i = 0; i < pt_config.call_counters; i++) {
        traps->longest_way_out.values[i] = LONGEST_WAY_OUT * traps->hard.timer.values[i];
        cpu->account.rules.least_for_deferral[i] = LEAST_FOR_DEFERRAL * traps->hard.timer.values[i];
    }
    return true;
}

/* An interrupt that a CPU sends itself stands for all that belong to one CPU. Not every machine has one. */
static bool measure_per_cpu(struct pt_cpu *cpu, const void *unused, struct pt_calibration_report *reports)
{
    struct pt_traps *traps = &cpu->traps;

    if (!measure_interrupt(cpu, raise_work_interrupt, 1, &traps->hard.per_cpu, reports))
        traps->hard.per_cpu = traps->hard.timer;
    keep_positive(&traps->hard.per_cpu);
    return traps->hard.per_cpu.is_known;
}

static struct irq_desc *device_line;

static irqreturn_t on_device(int irq, void *data)
{
    return IRQ_HANDLED;
}

static void handle_device_line(void)
{
    generic_handle_irq_desc(device_line);
}

static void stay_quiet(void)
{
}

static void gather_entropy(void)
{
    pt_gather_entropy(irq_desc_get_irq(device_line));
}

/* A device's interrupt comes in as any other, and then passes the kernel's handling of its line. */
static bool measure_device(struct pt_cpu *cpu, const void *unused, struct pt_calibration_report *reports)
{
    struct pt_hard_residues *hard = &cpu->traps.hard;
    /* What both ways hold must count once. */
    const struct pt_trial shared = {.body = pt_per_cpu_irqs_gather_entropy() ? gather_entropy : stay_quiet};

    if (!pt_estimate(&shared, &quiet) ||
        !measure_residue(cpu, &(struct pt_trial){.body = handle_device_line, .interrupts = 1}, &hard->device,
                         reports))
        return false;
    for (u32 i = 0; i < pt_config.call_counters; i++) {
        hard->device.values[i] += hard->per_cpu.values[i];
        /* Where the timer is a device, its way has the real interrupt controller in it too. That is of no use
         * if the way also has the arming of the next timer. */
        if (!IS_ENABLED(CONFIG_HRTIMER_REARM_DEFERRED))
            hard->device.values[i] = max(hard->device.values[i], hard->timer.values[i]);
        reports[i].outer = hard->device.values[i];
    }
    keep_positive(&hard->device);
    return hard->device.is_known = hard->per_cpu.is_known;
}

/* No device can be asked to interrupt, so this makes a line that has none. */
static void calibrate_devices(void)
{
    const int irq = irq_alloc_desc(NUMA_NO_NODE);

    if (irq < 0) {
        pt_calibration_fails(PT_DEVICE_INTERRUPT_RESIDUE);
        return;
    }
    irq_set_chip_and_handler(irq, &dummy_irq_chip, handle_edge_irq);
    irq_clear_status_flags(irq, IRQ_NOREQUEST);
    device_line = irq_data_to_desc(irq_get_irq_data(irq));
    if (request_irq(irq, on_device, IRQF_NO_THREAD, THIS_MODULE->name, NULL)) {
        pt_calibration_fails(PT_DEVICE_INTERRUPT_RESIDUE);
    } else {
        pt_calibrate(measure_device, NULL, PT_DEVICE_INTERRUPT_RESIDUE);
        free_irq(irq, NULL);
    }
    irq_free_desc(irq);
}

static bool nested_timer_is_known;

static void measure_timer_in_softirq(struct tasklet_struct *unused)
{
    static struct pt_calibration_report unreported[PT_MAX_EVENTS];
    const struct pt_trial trial = {
        .prepare = raise_timer_interrupt, .body = let_interrupts_in, .interrupts = 1};
    struct pt_cpu *cpu = raw_cpu_read(pt_cpus);

    nested_timer_is_known = pt_estimate(&(struct pt_trial){.body = let_interrupts_in}, &quiet) &&
                            measure_residue(cpu, &trial, &cpu->traps.hard_in_softirq.timer, unreported);
}

static DECLARE_TASKLET(nesting_tasklet, measure_timer_in_softirq);

/* Every kind of interrupt saves as much there as the timer's does. */
static bool measure_nested(struct pt_cpu *cpu, const void *unused, struct pt_calibration_report *reports)
{
    const struct pt_hard_residues *plain = &cpu->traps.hard;
    struct pt_hard_residues *nested = &cpu->traps.hard_in_softirq;

    local_bh_disable();
    tasklet_schedule(&nesting_tasklet);
    local_bh_enable();
    tasklet_kill(&nesting_tasklet);
    hrtimer_cancel(&hard_timer);
    if (!nested_timer_is_known)
        return false;
    nested->per_cpu = plain->per_cpu;
    nested->device = plain->device;
    for (u32 i = 0; i < pt_config.call_counters; i++) {
        const s64 saved = plain->timer.values[i] - nested->timer.values[i];

        nested->per_cpu.values[i] -= saved;
        nested->device.values[i] -= saved;
        reports[i].outer = nested->timer.values[i];
    }
    keep_positive(&nested->timer);
    keep_positive(&nested->per_cpu);
    keep_positive(&nested->device);
    return true;
}

static bool measure_softirq(struct pt_cpu *cpu, const void *unused, struct pt_calibration_report *reports)
{
    return measure_interrupt(cpu, raise_soft_interrupt, 2, &cpu->traps.softirq, reports);
}

static void ignore_overflow(struct perf_event *event, struct perf_sample_data *data,
                            struct pt_regs *registers)
{
}

/* A counter's overflow is the one NMI that can be raised without alarming anybody. */
static bool measure_nmi(struct pt_cpu *cpu, const void *unused, struct pt_calibration_report *reports)
{
    const struct pt_trial trial = {.prepare = shift_against_nmis, .body = run_through_nmi, .interrupts = 1};
    struct perf_event_attr attr = {.size = sizeof(attr),
                                   .type = PERF_TYPE_HARDWARE,
                                   .config = PERF_COUNT_HW_INSTRUCTIONS,
                                   .sample_period = NMI_PERIOD};
    struct perf_event *event;
    bool is_known;

    if (!pt_estimate(&(struct pt_trial){.body = run_through_nmi}, &quiet))
        return false;
    event = perf_event_create_kernel_counter(&attr, cpu->number, NULL, ignore_overflow, NULL);
    if (IS_ERR(event))
        return false;
    is_known = READ_ONCE(event->state) == PERF_EVENT_STATE_ACTIVE &&
               measure_residue(cpu, &trial, &cpu->traps.nmi, reports);
    perf_event_release_kernel(event);
    keep_positive(&cpu->traps.nmi);
    return is_known;
}

void pt_residues_calibrate(void)
{
    if (pt_config.flags & PT_WITH_INTERRUPTS)
        return;
    hrtimer_setup(&hard_timer, on_timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
    hrtimer_setup(&soft_timer, on_soft_timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
    /* In this order: a softirq's trial holds a timer's interrupt, whose residue must be known. */
    pt_calibrate(measure_timer, NULL, PT_TIMER_INTERRUPT_RESIDUE);
    pt_calibrate(measure_per_cpu, NULL, PT_HARD_INTERRUPT_RESIDUE);
    calibrate_devices();
    if (!IS_ENABLED(CONFIG_PREEMPT_RT)) {
        pt_calibrate(measure_softirq, NULL, PT_SOFT_INTERRUPT_RESIDUE);
        pt_calibrate(measure_nested, NULL, PT_NESTED_INTERRUPT_RESIDUE);
    }
    if (PT_ARCH_HAS_NMI_HOOKS)
        pt_calibrate(measure_nmi, NULL, PT_NMI_RESIDUE);
}
