// SPDX-License-Identifier: GPL-2.0-only
/* All that is calibrated for one CPU. A trap is what a hit costs outside its readings: see
 * portable/account.h. */
#pragma once

#include "abi/tables.h"
#include "portable/account.h"

#include <linux/irqflags.h>

/* The way to a handler and back differs with whether the probed code had interrupts on. */
enum pt_irq_state {
    PT_IRQS_OFF,
    PT_IRQS_ON,
    PT_IRQ_STATES,
};

struct pt_return_traps {
    struct pt_trap plain;
    /* Tail calls share one return. These are added to its first hit, to each later one, and to its last. */
    struct pt_trap tails_first, tails_later, tails_last;
};

struct pt_hard_residues {
    struct pt_residue timer, per_cpu, device;
};

struct pt_traps {
    /* The middle index is 1 where the function's first instruction, a landing pad, comes before the probe. */
    struct pt_trap entries[PT_SYSTEM_CALL][2][PT_IRQ_STATES];
    /* In place of the two wrappers' entries, once a hit has chosen to call the body; and the way back. */
    struct pt_trap body_calls[2][2][PT_IRQ_STATES], body_returns[PT_IRQ_STATES];
    struct pt_return_traps returns[PT_IRQ_STATES];
    /* Added for each kprobe that the kernel passes on its way to ours. */
    struct pt_trap lookup_step, shared_list, shared_detector, shared_disabled;
    struct pt_trap lookup_start; /* added once if there is any such step */
    /* Added on the way to a callback: for the first entry that ftrace passes in its filter, for each later
     * one, and for a module's stub that reaches far code. */
    struct pt_trap filter_first, filter_step, far_stub;
    /* Added where the kernel, as it turns preemption back on after a hit, finds that it is due. */
    struct pt_trap entry_preemption[PT_SYSTEM_CALL], return_preemption, callback_preemption;
    struct pt_trap syscall_entry, syscall_return;
    struct pt_trap tracepoints[PT_MAX_TRACEPOINT_ARGUMENTS][PT_IRQ_STATES]; /* from one argument up */
    struct pt_trap switch_hook[PT_IRQ_STATES], interrupt_hook[PT_IRQ_STATES], fork_hook[PT_IRQ_STATES],
        tracer_hooks[PT_IRQ_STATES];
    struct pt_residue softirq, nmi;
    /* An interrupt that comes during a softirq is on the interrupt stack already. */
    struct pt_hard_residues hard, hard_in_softirq;
    struct pt_residue longest_way_out; /* from an interrupt's handler to a softirq's */
    s64 instruction[PT_MAX_EVENTS];    /* a simple one */
    s64 half_reading[PT_MAX_EVENTS];   /* from a call of pt_mark to its reading */
};

/* A calibrated trap, with what one hit's way added to it. */
struct pt_trap_sum {
    struct pt_trap trap;
    struct pt_trap *base;
    bool is_sound; /* all that was added is known */
};

/* `flags` are those that the hit saved. */
static inline struct pt_trap *pt_trap_for(struct pt_trap states[PT_IRQ_STATES], unsigned long flags)
{
    return &states[raw_irqs_disabled_flags(flags) ? PT_IRQS_OFF : PT_IRQS_ON];
}
