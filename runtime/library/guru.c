// SPDX-License-Identifier: GPL-2.0-only
#include "arch/registers.h"
#include "compat/trace_puts.h"
#include "kernel/foreign_memory.h"
#include "library/compat_syscalls.h"

#include <linux/delay.h>
#include <linux/hardirq.h>
#include <linux/kernel.h>
#include <linux/sched/signal.h>

static void write_memory(struct pt_context *c, u32 where, u32 space, u64 address, const void *bytes,
                         size_t size)
{
    const int error = pt_stopped(c) ? 0 : pt_write_foreign(space, address, bytes, size);

    if (error == -ENODEV)
        pt_fail_number(c, where, "%p is a device's memory, which is not safe to write", (s64)address);
    else if (error)
        pt_fail_number(c, where,
                       space == PT_USER_SPACE ? "user write fault at %p" : "kernel write fault at %p",
                       (s64)address);
}

pt_s64 pt_write_bits(struct pt_context *c, pt_u32 where, pt_u32 space, pt_s64 address, pt_s64 first,
                     pt_s64 count, pt_s64 value)
{
    const u32 size = min_t(u64, DIV_ROUND_UP(first + count, 8), sizeof(value));
    const u64 mask = GENMASK_ULL(first + count - 1, first);
    u64 word = first || count % 8 ? pt_read_number(c, where, space, address, size) : 0;

    word = (word & ~mask) | ((u64)value << first & mask);
    write_memory(c, where, space, address, &word, size);
    return value;
}

void pt_write_string(struct pt_context *c, pt_u32 where, pt_u32 space, pt_s64 address, pt_s64 limit,
                     const char *text)
{
    const s64 length = clamp_t(s64, limit, 0, pt_string_length(text));

    write_memory(c, where, space, address, text, length);
    write_memory(c, where, space, address + length, "", 1);
}

pt_s64 pt_set_register(struct pt_context *c, pt_u32 where, pt_s64 number, pt_s64 value)
{
    const s64 slot = pt_register_slot(number);

    if ((c->site->family != PT_FAMILY_FUNCTION && c->site->family != PT_FAMILY_PROCESS) || !c->registers ||
        slot < 0 || slot == PT_IP_SLOT)
        pt_fail_number(c, where, "this probe cannot change register %d", number);
    else
        ((s64 *)c->registers)[slot] = value;
    return value;
}

pt_s64 pt_set_syscall_value(struct pt_context *c, pt_u32 where, pt_s64 index, pt_s64 value)
{
    s64 number, place = index;

    if (c->site->family != PT_FAMILY_SYSCALL ||
        (pt_is_at_return(c) ? index != PT_SYSCALL_RESULT : (u64)index >= PT_SYSCALL_ARGUMENTS)) {
        pt_fail(c, where,
                "a system call's arguments can be changed only at its entry, and its result at its return");
        return value;
    }
    number = c->arguments[PT_SYSCALL_NUMBER];
    if (number >= PT_SYSCALL_COMPAT_BASE && index != PT_SYSCALL_RESULT)
        place = pt_compat_argument_register(number - PT_SYSCALL_COMPAT_BASE, index);
    if (place < 0) {
        pt_fail(c, where, "this 32-bit call has that argument in another form, so it cannot be changed");
        return value;
    }
    /* Later statements, and the handlers of the return, read this copy. */
    ((s64 *)c->arguments)[index] = value;
    if (index == PT_SYSCALL_RESULT)
        regs_set_return_value(c->registers, value);
    else
        pt_arch_set_syscall_argument(c->registers, place, value);
    return value;
}

pt_s64 pt_set_verdict(struct pt_context *c, pt_u32 where, pt_s64 verdict)
{
    if (c->site->family == PT_FAMILY_NETFILTER)
        ((s64 *)c->arguments)[PT_NETFILTER_VERDICT] = verdict;
    else
        pt_fail(c, where, "only a netfilter probe has a verdict");
    return verdict;
}

void pt_set_argument(struct pt_context *c, pt_u32 where, pt_s64 number, pt_s64 value)
{
    /* It has the same objections to the probe and to the number. */
    pt_argument(c, where, number);
    if (pt_stopped(c))
        return;
    if (c->site->family == PT_FAMILY_FUNCTION)
        write_memory(c, where, PT_KERNEL_SPACE, pt_arch_argument_address(c->registers, number - 1), &value,
                     sizeof(value));
    else if (c->site->family == PT_FAMILY_SYSCALL)
        pt_set_syscall_value(c, where, number - 1, value);
    else
        pt_fail(c, where, "a tracepoint's arguments are copies, so they cannot be changed");
}

void pt_delay(pt_s64 count, pt_s64 microseconds_each)
{
    const s64 wanted = clamp_t(s64, count, 0, S32_MAX) * microseconds_each;

    /* udelay can be 1% short, and overflows at a few milliseconds. */
    for (s64 left = wanted + wanted / 64; left > 0; left -= USEC_PER_MSEC)
        udelay(min_t(s64, left, USEC_PER_MSEC));
}

void pt_raise(struct pt_context *c, pt_u32 where, pt_s64 number)
{
    if (in_nmi())
        pt_fail(c, where, "a signal cannot be raised in an NMI");
    else if ((u64)number > _NSIG ||
             send_sig((int)number, pt_stands_in(c) ? (void *)pt_stand_in.task : current, 1))
        pt_fail_number(c, where, "cannot raise signal %d", number);
}

void pt_panic(const char *message)
{
    panic("%s", message);
}

void pt_printk(struct pt_context *c, pt_u32 where, pt_s64 level, const char *message)
{
    if ((u64)level > LOGLEVEL_DEBUG)
        pt_fail_number(c, where, "the level of a message is from 0 to 7, not %d", level);
    else
        printk(KERN_SOH "%c%s\n", (char)('0' + level), message);
}

void pt_trace_line(const char *line)
{
#ifdef CONFIG_TRACING
    pt_trace_puts(line);
#endif
}

void pt_dump_stack(void)
{
    dump_stack();
}
