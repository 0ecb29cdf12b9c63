// SPDX-License-Identifier: GPL-2.0-only
#include <linux/perf/arm_pmu.h>

unsigned long test(const struct arm_pmu *pmu);

unsigned long test(const struct arm_pmu *pmu)
{
    return pmu->cntr_mask[0];
}
