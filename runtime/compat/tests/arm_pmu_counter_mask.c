// SPDX-License-Identifier: GPL-2.0-only
#ifdef CONFIG_ARM64
#include <linux/perf/arm_pmu.h>
#endif

const unsigned long test = sizeof(((struct arm_pmu *)0)->cntr_mask);
