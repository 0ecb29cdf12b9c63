// SPDX-License-Identifier: GPL-2.0-only
/* Context: any. */
#pragma once

#include <linux/hardirq.h>

/* How many interrupts this CPU has had that pass no tracepoint: those of Hyper-V, Xen and KVM. */
static __always_inline u32 pt_arch_untraced_interrupts(u32 cpu)
{
    u32 count = 0;

#ifdef HAVE_IRQ_STAT_MEMBERS
    __maybe_unused const irq_cpustat_t *counts = &per_cpu(irq_stat, cpu);

#ifdef CONFIG_X86_HV_CALLBACK_VECTOR
    count += READ_ONCE(counts->irq_hv_callback_count);
#endif
#if IS_ENABLED(CONFIG_HYPERV)
    count += READ_ONCE(counts->hyperv_stimer0_count);
#endif
#if IS_ENABLED(CONFIG_KVM)
    count += READ_ONCE(counts->kvm_posted_intr_ipis) + READ_ONCE(counts->kvm_posted_intr_wakeup_ipis);
#endif
#endif
    return count;
}
