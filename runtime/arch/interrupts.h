// SPDX-License-Identifier: GPL-2.0-only
/* Context: any. */
#pragma once

#include "compat/irq_stat.h"

/* How many interrupts this CPU has had that pass no tracepoint: those of Hyper-V, Xen and KVM. */
static __always_inline u32 pt_arch_untraced_interrupts(u32 cpu)
{
    u32 count = 0;

#ifdef PT_INTERRUPT_COUNT
#ifdef CONFIG_X86_HV_CALLBACK_VECTOR
    count += PT_INTERRUPT_COUNT(cpu, irq_hv_callback_count, HYPERVISOR_CALLBACK);
#endif
#if IS_ENABLED(CONFIG_HYPERV)
    count += PT_INTERRUPT_COUNT(cpu, hyperv_stimer0_count, HYPERV_STIMER0);
#endif
#if IS_ENABLED(CONFIG_KVM)
    count += PT_INTERRUPT_COUNT(cpu, kvm_posted_intr_ipis, POSTED_INTR) +
             PT_INTERRUPT_COUNT(cpu, kvm_posted_intr_wakeup_ipis, POSTED_INTR_WAKEUP);
#endif
#endif
    return count;
}
