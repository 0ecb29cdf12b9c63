// SPDX-License-Identifier: GPL-2.0-only
#include "arch/counters.h"

#include "compat/cpuid.h"

#include <asm/cpufeature.h>
#include <linux/string.h>

enum {
    CPUID_PMU_LEAF = 0xa,
};

static bool is_core_pmu(const struct pmu *pmu)
{
    static const char *const names[] = {"cpu", "cpu_core", "cpu_atom", "cpu_lowpower"};

    return pmu->name && match_string(names, ARRAY_SIZE(names), pmu->name) >= 0;
}

/* The driver resets the slots counter as it reads it. Above the fixed counters, an index names no counter. */
static bool has_plain_counter(const struct perf_event *event)
{
    return event->hw.event_base && event->hw.idx != INTEL_PMC_IDX_FIXED_SLOTS &&
           event->hw.idx < INTEL_PMC_IDX_FIXED_BTS;
}

u64 pt_arch_counter_mask(const struct perf_event *event)
{
    union cpuid10_eax leaf;

    /* A paravirtual Xen guest must ask its hypervisor for the value. */
    if (!is_core_pmu(event->pmu) || !has_plain_counter(event) || cpu_feature_enabled(X86_FEATURE_XENPV))
        return 0;
    /* The period of an event that only counts is half its range, unless Intel's 32-bit writes limit it. */
    if (!boot_cpu_has(X86_FEATURE_ARCH_PERFMON))
        return 2 * event->hw.sample_period + 1;
    leaf.full = cpuid_eax(CPUID_PMU_LEAF);
    return leaf.split.bit_width >= 32 && leaf.split.bit_width <= 64 ? U64_MAX >> (64 - leaf.split.bit_width)
                                                                    : 0;
}
