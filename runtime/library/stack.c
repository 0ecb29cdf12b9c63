// SPDX-License-Identifier: GPL-2.0-only
/* The kernel's stack, and the names of its addresses. */
#include "arch/unwind.h"
#include "arch/wrapper.h"
#include "kernel/kallsyms.h"
#include "kernel/site.h"
#include "library/sample.h"

#include <linux/kernel.h>
#include <linux/module.h>
#include <linux/stacktrace.h>

/* For a probe that has no registers: from here, less the frames that are pmtap's own. */
static u32 walk_from_handler(unsigned long *stack)
{
    u32 depth = stack_trace_save(stack, PT_MAX_STACK_DEPTH, 0), own = 0;

    while (own < depth && within_module(stack[own], THIS_MODULE))
        own++;
    memmove(stack, stack + own, (depth - own) * sizeof(*stack));
    return depth - own;
}

/* At a return the function has left the stack already. It is put first, so that both ends of a call agree. */
static u32 walk_from_registers(const struct pt_context *c, unsigned long *stack)
{
    struct pt_regs *registers = c->registers;
    bool is_kprobe = c->site->family == PT_FAMILY_FUNCTION, at_return = pt_is_at_return(c);
    bool at_entry = is_kprobe && !at_return && !(c->site->text.flags & PT_SITE_INSIDE);
    u32 depth = c->site->family == PT_FAMILY_PERF ? pt_sample_stack(stack, PT_MAX_STACK_DEPTH) : 0;

    if (depth)
        return depth;
    if (is_kprobe)
        stack[depth++] = pt_sites[c->site - pt_script.sites].address;
    if (!is_kprobe || at_return)
        stack[depth++] = instruction_pointer(registers);
    return depth +
           pt_arch_unwind(registers, stack[depth - 1], at_entry, stack + depth, PT_MAX_STACK_DEPTH - depth);
}

/* A script sees the stack as it would be without probes. */
static u32 drop_wrapper_frames(unsigned long *stack, u32 depth)
{
    u32 kept = 0;

    for (u32 i = 0; i < depth; i++)
        if (!pt_is_in_wrapper(stack[i]))
            stack[kept++] = stack[i];
    return kept;
}

u32 pt_stack_walk(struct pt_context *c)
{
    struct pt_worker *worker = pt_worker_of(c);

    if (!c->registers || c->site->family == PT_FAMILY_SYSCALL)
        worker->stack_depth = walk_from_handler(worker->stack);
    else
        worker->stack_depth = pt_in_user_mode(c) ? 0 : walk_from_registers(c, worker->stack);
    return worker->stack_depth = drop_wrapper_frames(worker->stack, worker->stack_depth);
}

/* A walk by frame pointers skips the caller of a function that was stopped while it had no frame. */
static void add_skipped_caller(struct pt_worker *worker, const struct pt_regs *registers)
{
    unsigned long *stack = worker->stack, caller;
    struct pt_found_symbol found;

    if (!pt_kallsyms_lookup(worker, stack[0], &found))
        return;
    caller = pt_arch_skipped_caller(registers, found.report.start, worker->stack_depth > 1 ? stack[1] : 0);
    /* Once a function has made a call of its own, the link register points into that function. */
    if (!caller || caller - found.report.start <= found.report.size || pt_is_in_wrapper(caller))
        return;
    worker->stack_depth = min_t(u32, worker->stack_depth + 1, PT_MAX_STACK_DEPTH);
    memmove(stack + 2, stack + 1, (worker->stack_depth - 2) * sizeof(*stack));
    stack[1] = caller;
}

/* Anywhere but at a function's entry and return, its frame may be in any state. */
static bool may_lack_frame(const struct pt_context *c)
{
    if (!c->registers || c->site->family == PT_FAMILY_SYSCALL)
        return false;
    return c->site->family != PT_FAMILY_FUNCTION || (c->site->text.flags & PT_SITE_INSIDE);
}

pt_s64 pt_stack_take(struct pt_context *c)
{
    if (pt_stack_walk(c) && !IS_ENABLED(CONFIG_UNWINDER_ORC) && may_lack_frame(c))
        add_skipped_caller(pt_worker_of(c), c->registers);
    return pt_worker_of(c)->stack_depth;
}

pt_s64 pt_stack_address(struct pt_context *c, pt_s64 level)
{
    const struct pt_worker *worker = pt_worker_of(c);

    return (u64)level < worker->stack_depth ? (s64)worker->stack[level] : 0;
}

void pt_symbol(struct pt_context *c, pt_u32 where, char *out, pt_s64 address)
{
    struct pt_worker *worker = pt_worker_of(c);
    struct pt_found_symbol found;

    if (!pt_kallsyms_lookup(worker, address, &found))
        snprintf(worker->symbol, sizeof(worker->symbol), "0x%llx", address);
    pt_string_copy(c, where, out, worker->symbol);
}
