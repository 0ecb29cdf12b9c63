// SPDX-License-Identifier: GPL-2.0-only
/* Tells each CPU's account of context switches and interrupts, and keeps the ledgers of tasks that are not
 * running. */
#pragma once

#include "kernel/cpu.h"

/* Context: process. Nothing is attached for a script that measures no call. */
int pt_tracking_start(void);
void pt_tracking_stop(void);

/* Switches the current task out and in again, for calibration. Context: interrupts off. */
void pt_tracking_rehearse_switch(void);
