// SPDX-License-Identifier: GPL-2.0-only
/* What the kernel's variables are found from: registers, a tracepoint's arguments, and symbols. */
#pragma once

#include "abi/tables.h"

#if defined(__x86_64__)
#define PT_IP_SLOT 16
#else
#define PT_IP_SLOT 32
#endif

/* Of the probed instruction; at a return, where it goes; in a sample, what was running; otherwise 0. */
pt_s64 pt_probe_address(struct pt_context *c);

/* Where struct pt_regs has the register that DWARF gives this number, in words; or -1. */
static inline pt_s64 pt_register_slot(pt_s64 number)
{
#if defined(__x86_64__)
    static const signed char slots[] = {10, 12, 11, 5, 13, 14, 4, 19, 9, 8, 7, 6, 3, 2, 1, 0, 16};
    return (pt_u64)number < sizeof(slots) ? slots[number] : -1;
#else
    return (pt_u64)number <= 32 ? number : -1;
#endif
}

static inline pt_s64 pt_dwarf_register(struct pt_context *c, pt_u32 where, pt_s64 number)
{
    const pt_s64 slot = pt_register_slot(number);
    if (pt_unlikely(!c->registers || slot < 0)) {
        pt_fail_number(c, where, "this probe has no register %d", number);
        return 0;
    }
    return slot == PT_IP_SLOT ? pt_probe_address(c) : ((const pt_s64 *)c->registers)[slot];
}

/* From 0. A narrow argument has junk above its bits. */
static inline pt_s64 pt_tracepoint_argument(struct pt_context *c, pt_u32 where, pt_s64 index)
{
    const struct pt_site *site = c->site;
    const pt_u32 count = site->family == PT_FAMILY_TRACEPOINT  ? site->tracepoint.argument_count
                         : site->family == PT_FAMILY_SYSCALL   ? PT_MAX_TRACEPOINT_ARGUMENTS
                         : site->family == PT_FAMILY_NETFILTER ? PT_NETFILTER_ARGUMENTS
                                                               : 0;
    if (pt_unlikely((pt_u64)index >= count)) {
        pt_fail_number(c, where, "this probe has no argument %d", index + 1);
        return 0;
    }
    return c->arguments[index];
}

/* By any name that the architecture's manual or perf gives it. A 32-bit name gives the low half. */
pt_s64 pt_named_register(struct pt_context *c, pt_u32 where, const char *name);
/* From 1, at a function's entry or at a tracepoint, taking every argument for one word. */
pt_s64 pt_argument(struct pt_context *c, pt_u32 where, pt_s64 number);
/* The whole register. */
pt_s64 pt_return_value(struct pt_context *c, pt_u32 where);
pt_s64 pt_task_current(void);

/* So many bytes from PT_ANCHOR_SYMBOL. */
pt_s64 pt_kernel_address(pt_s64 offset);
/* So many bytes from an entry of pt_script.symbols. An error while its module is not loaded. */
pt_s64 pt_module_address(struct pt_context *c, pt_u32 where, pt_s64 index, pt_s64 offset);
/* Where the probed process has what its file was linked to have at that address. */
pt_s64 pt_program_address(struct pt_context *c, pt_s64 address);
/* What to add to a per-CPU variable's address, for this CPU's copy. */
pt_s64 pt_cpu_offset(void);

/* $value. Context: a procfs handler; in any other they are errors. */
void pt_procfs_value(struct pt_context *c, pt_u32 where, char *out);
void pt_procfs_put(struct pt_context *c, pt_u32 where, const char *text, bool appends);
