// SPDX-License-Identifier: GPL-2.0-only
/*
 * The wrapper: a trampoline that a function's ftrace site calls directly. It makes this on the stack,
 *
 *     low  | struct pt_regs | the call's frame | frame record |  high
 *          `--------- pt_wrapper_room ---------'
 *
 * saves the arguments, and calls a C function. If that returns false, the function goes on as if nothing had
 * happened. Otherwise the wrapper drops the pt_regs, calls the function's body, and calls a second C function
 * when the body returns. It reaches the body by a return, since the body has no landing pad for a branch.
 */
#pragma once

#include "abi/wire.h"

#include <linux/irqflags.h>
#include <linux/ptrace.h>

struct ftrace_ops;

#ifdef PT_HAS_WRAPPER

/* A multiple of 16. */
extern unsigned long pt_wrapper_room;

/* Those that are "full" save every register, and the others only arguments and results. */
void pt_wrapper_uncounted(void), pt_wrapper_uncounted_full(void);
/* As the counted one, but its short cut serves kernel/details.h too. */
void pt_wrapper_detailed(void);
void pt_wrapper_counted(void), pt_wrapper_counted_full(void);
/* Of all five, which lie in that order. */
extern const unsigned long pt_wrappers_size;

/*
 * In a run with a graph, a site calls a gate. That goes on to a counted wrapper if pt_is_watching is set, and
 * otherwise back to the function. An open gate always goes on, and in as many instructions.
 */
void pt_wrapper_gate(void), pt_wrapper_gate_full(void);
void pt_wrapper_open_gate(void), pt_wrapper_open_gate_full(void);

/* What the wrappers call. Those that enter return true or false, in a whole register. */
unsigned long pt_wrapper_enter_uncounted(struct pt_regs *registers, unsigned long body);
unsigned long pt_wrapper_enter_counted(struct pt_regs *registers, unsigned long body);
unsigned long pt_wrapper_enter_detailed(struct pt_regs *registers, unsigned long body);
void pt_wrapper_leave_detailed(struct pt_regs *registers);
void pt_wrapper_leave_uncounted(struct pt_regs *registers);
void pt_wrapper_leave_counted(struct pt_regs *registers);

/* How a function's start leads to the wrapper. */
struct pt_wrapper_way {
    unsigned long call, body; /* the ftrace site, and the instruction after it */
    enum pt_mechanism mechanism;
    bool follows_landing_pad;
    /* While the one holds the other, no other user of ftrace is on the way. */
    const u32 *guard;
    u32 guard_value;
};

/*
 * Context: process. False if the function that starts there has no ftrace site, if another tool uses it, or
 * if the way from there could not be calibrated.
 */
bool pt_arch_plan_way(unsigned long start, bool in_module, unsigned long wrapper,
                      const struct ftrace_ops *ops, struct pt_wrapper_way *way);
/* Whether ftrace has put a call there. */
bool pt_arch_way_is_open(const struct pt_wrapper_way *way);
/*
 * Context: process. Gives the way from the probed one of pt_specimens[mechanism], and leads it to the wrapper
 * as `model` does. Returns whether ftrace must still be asked to open it.
 */
bool pt_arch_plan_specimen(enum pt_mechanism mechanism, unsigned long wrapper,
                           const struct pt_wrapper_way *model, struct pt_wrapper_way *way);

struct pt_frame_record {
    unsigned long frame_pointer, return_address;
};

static __always_inline struct pt_frame_record *pt_wrapper_record(struct pt_regs *registers)
{
    return (void *)registers + pt_wrapper_room;
}

static inline bool pt_is_in_wrapper(unsigned long address)
{
    return address - (unsigned long)pt_wrapper_uncounted < pt_wrappers_size;
}

/* pt_arch_complete_entry and _return fill in the registers that no trampoline saves. */

#ifdef CONFIG_X86_64

static inline unsigned long pt_wrapper_return_address(struct pt_regs *registers)
{
    return pt_wrapper_record(registers)->return_address;
}

static inline void pt_arch_complete_entry(struct pt_regs *registers, unsigned long body,
                                          unsigned long irq_flags)
{
    struct pt_frame_record *record = pt_wrapper_record(registers);

    registers->ip = body;
    registers->bp = record->frame_pointer;
    registers->sp = (unsigned long)&record->return_address;
    registers->flags = irq_flags;
    registers->cs = __KERNEL_CS;
    registers->ss = __KERNEL_DS;
    registers->orig_ax = ~0UL;
}

static inline void pt_arch_complete_return(struct pt_regs *registers, unsigned long irq_flags)
{
    pt_arch_complete_entry(registers, pt_wrapper_record(registers)->return_address, irq_flags);
    registers->sp += sizeof(long);
}

#else

/* For the specimens in wrapper.S: what the near and the far one call, and where ftrace_caller looks. */
extern unsigned long pt_specimen_targets[2];
extern struct ftrace_ops pt_specimen_ops;

/* Linux 6.13 renamed it. */
#ifdef HAVE_REGS_PMR
#define PT_PRIORITY_MASK pmr
#else
#define PT_PRIORITY_MASK pmr_save
#endif

static inline unsigned long pt_wrapper_return_address(struct pt_regs *registers)
{
    return registers->regs[30];
}

static inline void pt_arch_complete_entry(struct pt_regs *registers, unsigned long body,
                                          unsigned long irq_flags)
{
    struct pt_frame_record *record = pt_wrapper_record(registers);

    registers->pc = body;
    registers->regs[29] = record->frame_pointer;
    registers->sp = (unsigned long)(record + 1);
    registers->pstate = PSR_MODE_EL1h | (raw_irqs_disabled_flags(irq_flags) ? PSR_I_BIT : 0);
    registers->orig_x0 = 0;
    registers->PT_PRIORITY_MASK = GIC_PRIO_IRQON;
}

static inline void pt_arch_complete_return(struct pt_regs *registers, unsigned long irq_flags)
{
    /* The upper bits hold a signature. */
    registers->regs[30] = pt_wrapper_record(registers)->return_address | (~0UL << VA_BITS_MIN);
    pt_arch_complete_entry(registers, registers->regs[30], irq_flags);
}

#endif

#else

static inline bool pt_is_in_wrapper(unsigned long address)
{
    return false;
}

#endif
