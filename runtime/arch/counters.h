// SPDX-License-Identifier: GPL-2.0-only
/* Reads the CPU's own counters without their driver. Context: any, on the event's CPU with interrupts off. */
#pragma once

#include <linux/perf_event.h>

/*
 * The bits of the event's counter that count, or 0 if only the driver can read it. The answer holds wherever
 * perf moves the event.
 */
u64 pt_arch_counter_mask(const struct perf_event *event);

/*
 * pt_arch_counter_growth gives what the counter has counted since the driver last added to event->count. The
 * event must have that mask, and must not be stopped: a stopped one may have no counter, and the read would
 * fault. It takes the same number of instructions for every counter.
 */
#ifdef CONFIG_X86_64

#define PT_ARCH_COUNTERS_OVERFLOW_BY_NMI true

static __always_inline u64 pt_arch_counter_growth(const struct perf_event *event, const u64 *mask)
{
    u64 growth;

    /* In C, the compiler would load each operand in an instruction of its own. */
    asm volatile("rdpmc\n\t"
                 "shl $32, %%rdx\n\t"
                 "or %%rdx, %0\n\t"
                 "sub %2, %0\n\t"
                 "and %3, %0"
                 : "=&a"(growth)
                 : "c"(event->hw.event_base_rdpmc), "m"(event->hw.prev_count), "m"(*mask)
                 : "rdx", "cc");
    return growth;
}

#else

#define PT_ARCH_COUNTERS_OVERFLOW_BY_NMI IS_ENABLED(CONFIG_ARM64_PSEUDO_NMI)

/* In arm64/counter_readers.S. */
extern const u32 pt_counter_readers[][IS_ENABLED(CONFIG_ARM64_BTI_KERNEL) ? 4 : 2];

static __always_inline u64 pt_arch_counter_growth(const struct perf_event *event, const u64 *mask)
{
    register u64 raw asm("x16");

    asm volatile("blr %1" : "=r"(raw) : "r"(pt_counter_readers[event->hw.idx]) : "x30");
    /* The only mask is that of 32 bits. */
    return (u32)(raw - local64_read(&event->hw.prev_count));
}

#endif
