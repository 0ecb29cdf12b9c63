// SPDX-License-Identifier: GPL-2.0-only
/* x86 counts each kind of interrupt in a member of its own or, in newer kernels, in an array. */
#pragma once

#include <linux/hardirq.h>

#if defined(HAVE_IRQ_STAT_MEMBERS)
#define PT_INTERRUPT_COUNT(cpu, member, index) READ_ONCE(per_cpu_ptr(&irq_stat, cpu)->member)
#elif defined(HAVE_IRQ_STAT_COUNTS)
#define PT_INTERRUPT_COUNT(cpu, member, index) \
    READ_ONCE(per_cpu_ptr(&irq_stat, cpu)->counts[IRQ_COUNT_##index])
#endif
