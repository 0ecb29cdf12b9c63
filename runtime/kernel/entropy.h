// SPDX-License-Identifier: GPL-2.0-only
/* Linux 7 gathers entropy from arm64's per-CPU interrupts too, as it always has from a device's. */
#pragma once

#include "kernel/foreign_memory.h"

#include <linux/irq.h>
#include <linux/random.h>

#if defined(CONFIG_ARM64) && defined(HAVE_ENTROPY_OF_IRQ)

#define PT_FIRST_IRQS 64         /* the interrupts between CPUs are numbered first */
#define PT_FLOW_HANDLER_SIZE 512 /* in bytes, at most */

/* No header shows it, so this looks for the call in the code that handles such an interrupt. */
static inline bool pt_per_cpu_irqs_gather_entropy(void)
{
    const u32 *code = NULL;
    u32 word;

    for (int irq = 1; !code && irq < PT_FIRST_IRQS; irq++) {
        struct irq_data *line = irq_get_irq_data(irq);

        code = line && irqd_is_per_cpu(line) ? (const void *)irq_data_to_desc(line)->handle_irq : NULL;
    }
    for (const u32 *at = code; code && at < code + PT_FLOW_HANDLER_SIZE / sizeof(word); at++) {
        const bool is_call =
            !pt_read_foreign(&word, PT_KERNEL_SPACE, (u64)at, sizeof(word)) && word >> 26 == 0x25;

        if (is_call && at + sign_extend32(word, 25) == (const void *)add_interrupt_randomness)
            return true;
    }
    return false;
}

#define pt_gather_entropy(irq) add_interrupt_randomness(irq)

#else

#define pt_per_cpu_irqs_gather_entropy() false
#define pt_gather_entropy(irq) ((void)0)

#endif
