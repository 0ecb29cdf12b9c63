// SPDX-License-Identifier: GPL-2.0-only
/* A function's ftrace site is five bytes: a NOP, or a call. */
#include "arch/wrapper.h"

#include "arch/arch.h"

#include <linux/kprobes.h>
#include <linux/uaccess.h>

#include <asm/nops.h>
#include <asm/text-patching.h>

#ifdef CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS

static struct pt_wrapper_way way_from(unsigned long call, unsigned long wrapper)
{
    const unsigned long body = call + CALL_INSN_SIZE;

    return (struct pt_wrapper_way){
        .call = call,
        .body = body,
        .mechanism = PT_WRAPPER,
        .guard = (const u32 *)body - 1,
        .guard_value = wrapper - body,
    };
}

bool pt_arch_plan_way(const struct kprobe *entry, bool in_module, unsigned long wrapper,
                      const struct ftrace_ops *ops, struct pt_wrapper_way *way)
{
    static const u8 idle[] = {BYTES_NOP5};
    u8 code[sizeof(idle)];

    *way = way_from((unsigned long)entry->addr, wrapper);
    way->follows_landing_pad = pt_arch_follows_landing_pad(entry);
    return (entry->flags & KPROBE_FLAG_FTRACE) &&
           !copy_from_kernel_nofault(code, entry->addr, sizeof(code)) &&
           memcmp(code, idle, sizeof(code)) == 0;
}

bool pt_arch_way_is_open(const struct pt_wrapper_way *way)
{
    return READ_ONCE(*(const u8 *)way->call) == CALL_INSN_OPCODE;
}

bool pt_arch_plan_specimen(enum pt_mechanism mechanism, unsigned long wrapper,
                           const struct pt_wrapper_way *model, struct pt_wrapper_way *way)
{
    kprobe_opcode_t *start = (kprobe_opcode_t *)pt_specimens[mechanism][PT_PROBED].code;
    const struct kprobe after_pad = {.addr = start + ENDBR_INSN_SIZE, .flags = KPROBE_FLAG_ON_FUNC_ENTRY};
    const bool has_pad = pt_arch_follows_landing_pad(&after_pad);

    *way = way_from((unsigned long)(has_pad ? after_pad.addr : start), wrapper);
    way->follows_landing_pad = has_pad;
    return true;
}

#endif
