// SPDX-License-Identifier: GPL-2.0-only
/* A function's ftrace site is five bytes: a NOP, or a call. */
#include "arch/wrapper.h"

#include "arch/ftrace_site.h"

#include <asm/text-patching.h>

#ifdef PT_HAS_WRAPPER

static struct pt_wrapper_way way_from(unsigned long start, unsigned long wrapper)
{
    const bool has_pad = pt_arch_is_landing_pad(start);
    const unsigned long call = start + (has_pad ? PT_LANDING_PAD_SIZE : 0), body = call + CALL_INSN_SIZE;

    return (struct pt_wrapper_way){
        .call = call,
        .body = body,
        .mechanism = PT_WRAPPER,
        .follows_landing_pad = has_pad,
        .guard = (const u32 *)body - 1,
        .guard_value = wrapper - body,
    };
}

bool pt_arch_plan_way(unsigned long start, bool in_module, unsigned long wrapper,
                      const struct ftrace_ops *ops, struct pt_wrapper_way *way)
{
    *way = way_from(start, wrapper);
    return pt_idle_ftrace_site(start);
}

bool pt_arch_way_is_open(const struct pt_wrapper_way *way)
{
    return READ_ONCE(*(const u8 *)way->call) == CALL_INSN_OPCODE;
}

bool pt_arch_plan_specimen(enum pt_mechanism mechanism, unsigned long wrapper,
                           const struct pt_wrapper_way *model, struct pt_wrapper_way *way)
{
    *way = way_from((unsigned long)pt_specimens[mechanism][PT_PROBED].code, wrapper);
    return true;
}

#endif
