// SPDX-License-Identifier: GPL-2.0-only
#include <linux/hrtimer.h>

const void *const test = hrtimer_setup;
