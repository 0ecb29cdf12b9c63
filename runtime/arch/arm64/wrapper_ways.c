// SPDX-License-Identifier: GPL-2.0-only
/*
 * A wrapper that is out of a call's reach is reached through ftrace_caller, which finds it in the ftrace_ops
 * whose address is before the function.
 */
#include "arch/wrapper.h"

#include "arch/ftrace_site.h"

#include <linux/ftrace.h>
#include <linux/sizes.h>

#ifdef PT_HAS_WRAPPER

struct ftrace_ops pt_specimen_ops;
__visible unsigned long pt_specimen_targets[2];

bool pt_arch_plan_way(unsigned long start, bool in_module, unsigned long wrapper,
                      const struct ftrace_ops *ops, struct pt_wrapper_way *way)
{
    *way = (struct pt_wrapper_way){.call = pt_idle_ftrace_site(start)};
    way->body = way->call + AARCH64_INSN_SIZE;
    way->follows_landing_pad = way->call != start + AARCH64_INSN_SIZE;
    if (wrapper - way->call + SZ_128M < 2 * SZ_128M) {
        way->mechanism = PT_WRAPPER;
        way->guard = (const u32 *)way->call;
        way->guard_value =
            PT_CODE_BL | ((wrapper - way->call) / AARCH64_INSN_SIZE % BIT(PT_BL_DISTANCE_BITS));
    } else {
        way->mechanism = PT_FAR_WRAPPER;
        way->guard = (const u32 *)(ALIGN_DOWN(way->body, 8) - 16);
        way->guard_value = (u32)(unsigned long)ops;
    }
    /* A far module's way would pass its PLT as well. */
    return way->call && (way->mechanism == PT_WRAPPER || !in_module);
}

bool pt_arch_way_is_open(const struct pt_wrapper_way *way)
{
    return pt_is_call(way->call);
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
        pt_specimen_targets[1] = pt_call_target(model->call);
    return false;
}

#endif
