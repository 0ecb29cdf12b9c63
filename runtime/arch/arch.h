// SPDX-License-Identifier: GPL-2.0-only
/* What differs between architectures. Context: any, unless a comment says otherwise. */
#pragma once

#include "abi/wire.h"

#include <linux/types.h>

/* PT_ARCH_INTERRUPT_VECTORS(X) names the interrupts that have tracepoints of their own, NAME_entry and
 * NAME_exit, as X(NAME, its enum pt_source).
 */
#if defined(CONFIG_X86_64)
// clang-format off
#define PT_ARCH_INTERRUPT_VECTORS(X)                                                                     \
    X(local_timer, PT_TIMER) X(reschedule, PT_DEVICE) X(call_function, PT_DEVICE)                        \
    X(call_function_single, PT_DEVICE) X(irq_work, PT_DEVICE) X(x86_platform_ipi, PT_DEVICE)             \
    X(spurious_apic, PT_DEVICE) X(error_apic, PT_DEVICE) X(threshold_apic, PT_DEVICE)                    \
    X(deferred_error_apic, PT_DEVICE) X(thermal_apic, PT_DEVICE)
// clang-format on
#elif defined(CONFIG_ARM64)
#define PT_ARCH_INTERRUPT_VECTORS(X)
#else
#error "pmtap runs on x86-64 and arm64"
#endif

struct kprobe;
struct pt_regs;

/* Whether the page is mapped here as a device's registers are. Context: interrupts off, which keeps page
 * tables. */
bool pt_arch_is_device(unsigned long address);

/* Two instructions for each count. */
void pt_arch_known_loop(unsigned long count);

/* A bit for each mechanism that a hit of this registered probe may use, now or later. */
u32 pt_arch_mechanisms(struct kprobe *probe);
/* Whether the kernel has got round to making the probe use that mechanism. */
bool pt_arch_uses(struct kprobe *probe, enum pt_mechanism mechanism);

/* In a probe's handler: how it was reached, and the preemption count of the code that it stopped. */
enum pt_mechanism pt_arch_mechanism(struct kprobe *probe);
int pt_arch_probed_preempt_count(enum pt_mechanism mechanism);
/* At a function's first instruction. */
unsigned long pt_arch_return_address(struct pt_regs *registers);

/*
 * Functions to calibrate a mechanism on. Each is one instruction, on which a probe uses that mechanism, and a
 * return; in the two `tail` ones, a jump to the specimen before takes the return's place.
 */
enum pt_specimen_role {
    PT_BARE,
    PT_BARE_TAIL,
    PT_SINGLE,
    PT_PAIR,
    PT_PAIR_TAIL,
    PT_SPECIMEN_COUNT,
};

struct pt_specimen {
    void (*code)(void);
    void (*call)(void); /* calls it directly, since it has no landing pad */
};

extern const struct pt_specimen pt_specimens[PT_MECHANISM_COUNT][PT_SPECIMEN_COUNT];

#define PT_DECLARE_SPECIMEN(name)          \
    void name(void);                       \
    static noinline void call_##name(void) \
    {                                      \
        name();                            \
        barrier();                         \
    }

#define PT_DECLARE_SPECIMENS(prefix)        \
    PT_DECLARE_SPECIMEN(prefix##_bare)      \
    PT_DECLARE_SPECIMEN(prefix##_bare_tail) \
    PT_DECLARE_SPECIMEN(prefix##_single)    \
    PT_DECLARE_SPECIMEN(prefix##_pair)      \
    PT_DECLARE_SPECIMEN(prefix##_pair_tail)

#define PT_SPECIMENS(prefix)                                                                    \
    {                                                                                           \
        {prefix##_bare, call_##prefix##_bare}, {prefix##_bare_tail, call_##prefix##_bare_tail}, \
            {prefix##_single, call_##prefix##_single}, {prefix##_pair, call_##prefix##_pair},   \
            {prefix##_pair_tail, call_##prefix##_pair_tail},                                    \
    }
