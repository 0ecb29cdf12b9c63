// SPDX-License-Identifier: GPL-2.0-only
#include <linux/hardirq.h>

const size_t test = sizeof(((irq_cpustat_t *)0)->irq_tlb_count);
