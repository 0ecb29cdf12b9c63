// SPDX-License-Identifier: GPL-2.0-only
/* Registers, arguments and addresses, as a script names them. */
#include "arch/registers.h"
#include "kernel/cpu.h"
#include "kernel/site.h"

#include <linux/percpu.h>
#include <linux/sched.h>
#include <linux/string.h>

enum {
    MOST_ARGUMENTS = 64
};

pt_s64 pt_named_register(struct pt_context *c, pt_u32 where, const char *name)
{
    bool is_low_half = false;
    int slot = pt_arch_register_slot(name, &is_low_half);
    s64 value;

    if (!c->registers || slot < 0) {
        pt_fail(c, where, slot < 0 ? "no register has this name" : "this probe has no registers");
        return 0;
    }
    value = slot == PT_IP_SLOT ? pt_probe_address(c) : ((const s64 *)c->registers)[slot];
    return is_low_half ? (u32)value : value;
}

pt_s64 pt_argument(struct pt_context *c, pt_u32 where, pt_s64 number)
{
    const struct pt_site *site = c->site;
    unsigned long address;

    if (site->family == PT_FAMILY_TRACEPOINT)
        return pt_tracepoint_argument(c, where, number - 1);
    if (site->family == PT_FAMILY_SYSCALL && number >= 1 && number <= PT_SYSCALL_ARGUMENTS)
        return c->arguments[number - 1];
    if ((site->family != PT_FAMILY_FUNCTION && !site->process) || (site->text.flags & PT_SITE_INSIDE) ||
        pt_is_at_return(c)) {
        pt_fail(c, where, "arguments can be read by number only at a function's entry, or inside @entry");
        return 0;
    }
    if (number < 1 || number > MOST_ARGUMENTS) {
        pt_fail_number(c, where, "there is no argument %d", number);
        return 0;
    }
    address = pt_arch_argument_address(c->registers, number - 1);
    return pt_read_number(c, where, pt_space_of(address), address, sizeof(long));
}

pt_s64 pt_return_value(struct pt_context *c, pt_u32 where)
{
    if (pt_is_at_return(c) && c->site->family == PT_FAMILY_SYSCALL)
        return c->arguments[PT_SYSCALL_RESULT];
    if (pt_is_at_return(c) && c->registers)
        return pt_dwarf_register(c, where, 0);
    pt_fail(c, where, "there is a return value only in a .return probe");
    return 0;
}

pt_s64 pt_probe_address(struct pt_context *c)
{
    /* x86's saved address is past the breakpoint, or the call into ftrace. */
    if (c->site->family == PT_FAMILY_FUNCTION && !pt_is_at_return(c))
        return pt_sites[c->site - pt_script.sites].address;
    return c->registers ? instruction_pointer((struct pt_regs *)c->registers) : 0;
}

pt_s64 pt_task_current(void)
{
    return (long)current;
}

pt_s64 pt_kernel_address(pt_s64 offset)
{
    return (long)PT_ANCHOR + offset;
}

pt_s64 pt_program_address(struct pt_context *c, pt_s64 address)
{
    return address + pt_worker_of(c)->program_bias;
}

pt_s64 pt_cpu_offset(void)
{
    return per_cpu_offset(raw_smp_processor_id());
}
