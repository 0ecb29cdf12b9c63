// SPDX-License-Identifier: GPL-2.0-only
#include <linux/hardirq.h>

unsigned int test(void);

unsigned int test(void)
{
    return this_cpu_read(irq_stat.counts[IRQ_COUNT_TLB]);
}
