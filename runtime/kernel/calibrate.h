// SPDX-License-Identifier: GPL-2.0-only
/*
 * Measures pmtap's own cost with pmtap's own accounting: a trial is run many times inside a call that is
 * opened by hand, and its steps are compared with those of the same code without a probe. Context: process.
 */
#pragma once

#include "arch/arch.h"
#include "kernel/cpu.h"

#define PT_MAX_TRIAL_STEPS 7

struct pt_trial {
    void (*prepare)(void); /* outside the call; may be null */
    void (*body)(void);
    enum pt_irq_state irq_state;
    bool is_preemption_due; /* as far as the task's count tells; only with interrupts off */
    /* A run that saw another number of either is left out. With no steps, only the total is wanted. */
    u32 interrupts, steps;
};

/* Each figure is the mean of the middle half of the runs, and is corrected by the traps as they stand. */
struct pt_estimate {
    s64 total[PT_MAX_EVENTS];
    u64 spreads[PT_MAX_EVENTS]; /* of the total, from the 10th to the 90th percentile */
    s64 steps[PT_MAX_TRIAL_STEPS][PT_MAX_EVENTS];
    struct pt_trap *traps[PT_MAX_TRIAL_STEPS]; /* of the hit that ended each step */
};

/* On the calling CPU, to which the caller is bound. False if too few runs counted. */
bool pt_estimate(const struct pt_trial *trial, struct pt_estimate *estimate);

/* Adds to `after` of each step's extra, if it has one, what that step grows by when preemption is due. */
bool pt_estimate_preemption(void (*body)(void), u32 steps, struct pt_trap *const *extras);

/* Fills in part of the calling CPU's traps, and what to report of it for each counter. False if it could not.
 */
typedef bool pt_calibrator(struct pt_cpu *cpu, const void *data, struct pt_calibration_report *reports);

/*
 * On each CPU in turn, since cores differ. One that is isolated, offline, held by a real-time task or of no
 * use to the run takes another's figures. `subject` is an enum pt_mechanism.
 */
void pt_calibrate(pt_calibrator *calibrator, const void *data, u32 subject);
/* For a subject that is calibrated some other way. */
void pt_calibration_report(u32 subject, const struct pt_calibration_report *figures);
/* For a subject that could not even be tried. */
void pt_calibration_fails(u32 subject);
bool pt_calibration_failed(u32 subject);
/* Before any other. */
void pt_calibrate_readings(void);

/* Sends the calibrations made since it was last called, through the process worker. */
void pt_calibrations_send(struct pt_status *status);
