// SPDX-License-Identifier: GPL-2.0-only
/* Follows context switches and interrupts, so that a call is charged only with its own task's work. */
#pragma once

/* Context: process. */
int pt_tracking_start(void);
int pt_tracking_calibrate(void);
void pt_tracking_stop(void);
