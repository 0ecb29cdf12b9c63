// SPDX-License-Identifier: GPL-2.0-only
/* The cheapest clock that the CPU has. Context: any. */
#pragma once

#include <linux/timex.h>
#include <linux/types.h>

#ifdef CONFIG_X86_64

static __always_inline u64 pt_arch_ticks(void)
{
    return rdtsc();
}

/* Only the low 32 bits count, which is enough to time a hit. */
static __always_inline u64 pt_arch_low_ticks(void)
{
    u64 low;

    asm volatile("rdtsc" : "=a"(low) : : "rdx");
    return low;
}

static inline u32 pt_arch_ticks_per_ms(void)
{
    return tsc_khz ?: 1000000;
}

#else

static __always_inline u64 pt_arch_ticks(void)
{
    return read_sysreg(cntvct_el0);
}

static __always_inline u64 pt_arch_low_ticks(void)
{
    return pt_arch_ticks();
}

static inline u32 pt_arch_ticks_per_ms(void)
{
    return read_sysreg(cntfrq_el0) / 1000;
}

#endif
