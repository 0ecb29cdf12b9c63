// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <linux/hrtimer.h>

/* Linux 6.13, "hrtimers: Introduce hrtimer_setup() to replace hrtimer_init()". */
#ifndef HAVE_HRTIMER_SETUP
static inline void hrtimer_setup(struct hrtimer *timer,
                                 enum hrtimer_restart (*function)(struct hrtimer *timer), clockid_t clock,
                                 enum hrtimer_mode mode)
{
    hrtimer_init(timer, clock, mode);
    timer->function = function;
}
#endif
