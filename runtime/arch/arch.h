// SPDX-License-Identifier: GPL-2.0-only
/* What differs between architectures. Context: any, unless a comment says otherwise. */
#pragma once

#include "abi/wire.h"

#include <linux/types.h>

/* PT_ARCH_INTERRUPT_VECTORS(X) names the interrupts that have tracepoints of their own, NAME_entry and
 * NAME_exit, as X(NAME, whether it is the timer's).
 */
#if defined(CONFIG_X86_64)
// clang-format off
#define PT_ARCH_INTERRUPT_VECTORS(X)                                                                 \
    X(local_timer, true) X(reschedule, false) X(call_function, false) X(call_function_single, false) \
    X(irq_work, false) X(x86_platform_ipi, false) X(spurious_apic, false) X(error_apic, false)       \
    X(threshold_apic, false) X(deferred_error_apic, false) X(thermal_apic, false)
// clang-format on
#define PT_ARCH_HAS_NMI_HOOKS true
#define PT_ARCH_ITERATOR_PADDING ""
#elif defined(CONFIG_ARM64)
#define PT_ARCH_INTERRUPT_VECTORS(X)
/* An NMI passes the tracepoints of any other interrupt. */
#define PT_ARCH_HAS_NMI_HOOKS false
/* The function that calls a tracepoint's callbacks starts with room for ftrace, but not in this module. */
#ifdef CONFIG_DYNAMIC_FTRACE
#define PT_ARCH_ITERATOR_PADDING "nop; nop"
#else
#define PT_ARCH_ITERATOR_PADDING ""
#endif
#else
#error "pmtap runs on x86-64 and arm64"
#endif

struct kprobe;
struct pt_regs;
struct task_struct;

/* Whether the page is mapped here as a device's registers are. Context: interrupts off, which keeps page
 * tables. */
bool pt_arch_is_device(unsigned long address);
/*
 * A CPU of Armv8.0 faults on a page that is marked as not yet used, as all are after a fork. This reads
 * within one such page of the current process, by the kernel's own mapping. 0 or -EFAULT. Context: likewise.
 */
int pt_arch_read_unused_page(void *out, unsigned long address, size_t size);

/* Two instructions for each count. */
void pt_arch_known_loop(unsigned long count);

/* A bit for each mechanism that a hit of this registered probe may use, now or later. */
u32 pt_arch_mechanisms(struct kprobe *probe);
/* Whether the kernel has got round to making the probe use that mechanism. */
bool pt_arch_uses(struct kprobe *probe, enum pt_mechanism mechanism);

/* Whether a landing pad, which is the function's first instruction, comes before this probe. Context:
 * process. */
bool pt_arch_follows_landing_pad(const struct kprobe *probe);

/* In a probe's handler: how it was reached, and the preemption count of the code that it stopped. */
enum pt_mechanism pt_arch_mechanism(struct kprobe *probe);
int pt_arch_probed_preempt_count(enum pt_mechanism mechanism);
bool pt_arch_had_interrupts_on(const struct pt_regs *registers);
/* At a function's first instruction. */
unsigned long pt_arch_return_address(struct pt_regs *registers);
/* For PT_EMULATED: does what the kernel would do once the handler has returned 0. */
void pt_arch_emulate(struct kprobe *probe, struct pt_regs *registers);
/* For PT_STEPPED: where the kernel looks for a probe when the instruction has run, or null if it does not. */
void *pt_arch_step_end(const struct kprobe *probe);

/* The callback runs before every other handler of an NMI, and again after them. Context: process. */
int pt_arch_watch_nmis(void (*callback)(bool is_entry));
void pt_arch_unwatch_nmis(void);

/*
 * Functions to calibrate a mechanism on. Each is one instruction, on which a probe uses that mechanism, and a
 * jump: to pt_mark, or for the last to the one before. None returns itself, since a return thunk may keep a
 * probe from becoming a jump.
 */
enum pt_specimen_role {
    PT_BARE,
    PT_PROBED,
    PT_PROBED_TAIL,
    PT_SPECIMEN_COUNT,
};

struct pt_specimen {
    void (*code)(void);
    /*
     * Calls it directly, since it may have no landing pad, and the bare one twice. A mark follows, because
     * the cost of this function's own return can depend on its address.
     */
    void (*call)(void);
};

extern const struct pt_specimen pt_specimens[PT_MECHANISM_COUNT][PT_SPECIMEN_COUNT];

/*
 * Each has an ftrace site. The first is the probed one of pt_specimens[PT_CALLBACK], and only arm64 has the
 * others.
 */
extern const struct pt_specimen pt_callback_specimens[3];

/* In kernel/calibrate.c: a hit that does nothing, and has no trap. It ends a step of a trial. */
void pt_mark(void);

#define PT_LANDING_PAD_SIZE 4

/* Whether the instruction there is one that an indirect branch may land on. */
bool pt_arch_is_landing_pad(unsigned long address);

/* A function that may be probed, and is never called. */
void pt_arch_unused_code(void);

#define PT_DECLARE_SPECIMEN(name, calls)   \
    void name(void);                       \
    static noinline void call_##name(void) \
    {                                      \
        name();                            \
        if (calls == 2)                    \
            name();                        \
        pt_mark();                         \
        barrier();                         \
    }

#define PT_DECLARE_SPECIMENS(prefix)        \
    PT_DECLARE_SPECIMEN(prefix##_bare, 2)   \
    PT_DECLARE_SPECIMEN(prefix##_probed, 1) \
    PT_DECLARE_SPECIMEN(prefix##_tail, 1)

// clang-format off
#define PT_SPECIMEN(name) {name, call_##name}
#define PT_SPECIMENS(prefix) {PT_SPECIMEN(prefix##_bare), PT_SPECIMEN(prefix##_probed), PT_SPECIMEN(prefix##_tail)}
// clang-format on
