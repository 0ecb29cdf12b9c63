// SPDX-License-Identifier: GPL-2.0-only
/* --interval. Context: process. */
#pragma once

#include <linux/types.h>

/* Any context may read it. */
extern u64 pt_intervals_ended;

void pt_intervals_start(void);
/* Ends the interval if it is due. Returns the jiffies until the next one is. */
long pt_intervals_serve(void);
/* After the run's last results. */
void pt_intervals_finish(u64 stop_ns);
