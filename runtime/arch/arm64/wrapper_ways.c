// SPDX-License-Identifier: GPL-2.0-only
/*
 * A function starts with "mov x9, x30" and its ftrace site: a NOP, or a call. A wrapper that is out of a
 * call's reach is reached through ftrace_caller, which finds it in the ftrace_ops whose address is before the
 * function.
 */
#include "arch/wrapper.h"

#include "arch/arch.h"

#include <linux/ftrace.h>
#include <linux/kprobes.h>
#include <linux/sizes.h>
#include <linux/uaccess.h>

#ifdef CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS

#define CODE_BTI_C 0xd503245fU
#define CODE_MOV_X9_X30 0xaa1e03e9U
#define CODE_NOP 0xd503201fU
#define CODE_BL 0x94000000U
#define BL_DISTANCE_BITS 26

struct ftrace_ops pt_specimen_ops;
unsigned long pt_specimen_targets[2];

bool pt_arch_plan_way(const struct kprobe *entry, bool in_module, unsigned long wrapper,
                      const struct ftrace_ops *ops, struct pt_wrapper_way *way)
{
    u32 code[3];
    const u32 *start;

    if (copy_from_kernel_nofault(code, entry->addr, sizeof(code)))
        return false;
    *way = (struct pt_wrapper_way){.follows_landing_pad = code[0] == CODE_BTI_C};
    start = code + way->follows_landing_pad;
    way->call = (unsigned long)(entry->addr + way->follows_landing_pad + 1);
    way->body = way->call + AARCH64_INSN_SIZE;
    if (wrapper - way->call + SZ_128M < 2 * SZ_128M) {
        way->mechanism = PT_WRAPPER;
        way->guard = (const u32 *)way->call;
        way->guard_value = CODE_BL | ((wrapper - way->call) / AARCH64_INSN_SIZE % BIT(BL_DISTANCE_BITS));
    } else {
        way->mechanism = PT_FAR_WRAPPER;
        way->guard = (const u32 *)(ALIGN_DOWN(way->body, 8) - 16);
        way->guard_value = (u32)(unsigned long)ops;
    }
    /* A far module's way would pass its PLT as well. */
    return start[0] == CODE_MOV_X9_X30 && start[1] == CODE_NOP &&
           (way->mechanism == PT_WRAPPER || !in_module);
}

bool pt_arch_way_is_open(const struct pt_wrapper_way *way)
{
    return READ_ONCE(*(const u32 *)way->call) >> BL_DISTANCE_BITS == CODE_BL >> BL_DISTANCE_BITS;
}

static unsigned long target_of(unsigned long call)
{
    return call + AARCH64_INSN_SIZE * (long)sign_extend32(*(const u32 *)call, BL_DISTANCE_BITS - 1);
}

bool pt_arch_plan_specimen(enum pt_mechanism mechanism, unsigned long wrapper,
                           const struct pt_wrapper_way *model, struct pt_wrapper_way *way)
{
    const u32 *call = (const u32 *)pt_specimens[mechanism][PT_PROBED].code + 1;

    *way = (struct pt_wrapper_way){
        .call = (unsigned long)call,
        .body = (unsigned long)(call + 1),
        .mechanism = mechanism,
        .guard = call,
        .guard_value = *call,
    };
    pt_specimen_ops.direct_call = pt_specimen_targets[0] = wrapper;
    if (mechanism == PT_FAR_WRAPPER)
        pt_specimen_targets[1] = target_of(model->call);
    return false;
}

#endif
