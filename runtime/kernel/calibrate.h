// SPDX-License-Identifier: GPL-2.0-only
/*
 * Measures pmtap's own cost with pmtap's own accounting: a trial is run many times inside a call that is
 * opened by hand. Context: process.
 */
#pragma once

#include "kernel/cpu.h"

struct pt_trial {
    void (*prepare)(void);        /* outside the call; may be null */
    void (*body)(void);           /* both run with interrupts off */
    bool is_lone;                 /* no call is opened around it, so that one which it opens is lone */
    u64 interrupts;               /* a run that saw another number of them is left out */
    const struct pt_cost *source; /* the cost to sample, which `body` fills in; null for the call's own */
};

struct pt_estimate {
    s64 values[PT_MAX_EVENTS];  /* the mean of the middle half */
    u64 spreads[PT_MAX_EVENTS]; /* from the 10th to the 90th percentile */
};

/* On the calling CPU, to which the caller is bound. False, with zeros, if too few runs counted. */
bool pt_estimate(const struct pt_trial *trial, struct pt_estimate *estimate);

/* Fills in the calling CPU's part of a calibration, and what to report of it for each counter. */
struct pt_calibrator {
    void (*measure)(struct pt_cpu *cpu, u32 subject, struct pt_calibration_report *reports);
    /* For a CPU that is offline now. */
    void (*copy)(struct pt_cpu *to, struct pt_cpu *from, u32 subject);
};

/* The `copy` of every probe mechanism. */
void pt_copy_traps(struct pt_cpu *to, struct pt_cpu *from, u32 mechanism);

/* On each CPU in turn, since cores differ. `subject` is an enum pt_mechanism. */
void pt_calibrate(const struct pt_calibrator *calibrator, u32 subject);

/* Sends the calibrations made since it was last called, through the process worker. */
void pt_calibrations_send(void);
