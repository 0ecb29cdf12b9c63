// SPDX-License-Identifier: GPL-2.0-only
/* The instruction at a function's start that ftrace turns from a NOP into a call. A landing pad may come
 * first. */
#pragma once

#include "arch/arch.h"
#include "compat/ftrace.h"

#include <linux/uaccess.h>

/*
 * pt_idle_ftrace_site gives its address, or 0 if the function has none or another tool uses it.
 * pt_call_is_far tells whether the call that is there now passes a stub, to reach code that is far away.
 * pt_complete_callback_registers fills in those that ftrace does not save.
 */
#ifdef CONFIG_X86_64

#include <asm/nops.h>

/* Before Linux 5.13 there were several, and no site is attached through this file. */
#ifndef BYTES_NOP5
#define BYTES_NOP5 P6_NOP5
#endif

/* A static key looks the same, so ftrace may still refuse the site. */
static inline unsigned long pt_idle_ftrace_site(unsigned long start)
{
    static const u8 idle[] = {BYTES_NOP5};
    const unsigned long site = start + (pt_arch_is_landing_pad(start) ? PT_LANDING_PAD_SIZE : 0);
    u8 code[sizeof(idle)];

    return !copy_from_kernel_nofault(code, (void *)site, sizeof(code)) &&
                   memcmp(code, idle, sizeof(code)) == 0
               ? site
               : 0;
}

static inline bool pt_call_is_far(unsigned long site)
{
    return false;
}

static inline void pt_complete_callback_registers(struct pt_regs *registers, unsigned long irq_flags)
{
}

#else

#include <asm/insn.h>

#define PT_CODE_BTI_C 0xd503245fU
#define PT_CODE_MOV_X9_X30 0xaa1e03e9U
#define PT_CODE_NOP 0xd503201fU
#define PT_CODE_BL 0x94000000U
#define PT_BL_DISTANCE_BITS 26

/* It follows "mov x9, x30". */
static inline unsigned long pt_idle_ftrace_site(unsigned long start)
{
    const unsigned long move = start + (pt_arch_is_landing_pad(start) ? PT_LANDING_PAD_SIZE : 0);
    u32 code[2];

    return !copy_from_kernel_nofault(code, (void *)move, sizeof(code)) && code[0] == PT_CODE_MOV_X9_X30 &&
                   code[1] == PT_CODE_NOP
               ? move + AARCH64_INSN_SIZE
               : 0;
}

static inline bool pt_is_call(unsigned long site)
{
    return READ_ONCE(*(const u32 *)site) >> PT_BL_DISTANCE_BITS == PT_CODE_BL >> PT_BL_DISTANCE_BITS;
}

static inline unsigned long pt_call_target(unsigned long site)
{
    return site + AARCH64_INSN_SIZE * (long)sign_extend32(*(const u32 *)site, PT_BL_DISTANCE_BITS - 1);
}

/* The stub starts with ADRP. */
static inline bool pt_call_is_far(unsigned long site)
{
    return aarch64_insn_is_adrp(*(const u32 *)pt_call_target(site));
}

#ifdef PT_HAS_CALLBACK
static inline void pt_complete_callback_registers(struct pt_regs *registers, unsigned long irq_flags)
{
    registers->pstate = PSR_MODE_EL1h | (raw_irqs_disabled_flags(irq_flags) ? PSR_I_BIT : 0);
    registers->pmr_save = GIC_PRIO_IRQON;
}
#endif

#endif
