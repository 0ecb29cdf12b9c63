// SPDX-License-Identifier: GPL-2.0-only
/* What a script can read of the machine: the CPU, the clocks and memory. */
#include "kernel/session.h"

#include <linux/jiffies.h>
#include <linux/ktime.h>
#include <linux/smp.h>
#include <linux/timex.h>
#include <linux/uaccess.h>

pt_s64 pt_cpu(void)
{
    return raw_smp_processor_id();
}

pt_s64 pt_monotonic_ns(void)
{
    return (s64)ktime_get_mono_fast_ns();
}

pt_s64 pt_realtime_ns(void)
{
    return (s64)ktime_get_real_fast_ns();
}

pt_s64 pt_jiffies(void)
{
    return (s64)jiffies;
}

pt_s64 pt_hz(void)
{
    return HZ;
}

pt_s64 pt_get_cycles(void)
{
    return (s64)get_cycles();
}

static bool read_memory(struct pt_context *c, u32 where, void *out, enum pt_address_space space, u64 address,
                        size_t size)
{
    bool user = space == PT_USER_SPACE;
    /* Only x86 keeps a kernel read out of user space by itself. */
    long error = user               ? copy_from_user_nofault(out, (const void __user *)address, size)
                 : (s64)address < 0 ? copy_from_kernel_nofault(out, (const void *)address, size)
                                    : -EFAULT;

    if (error)
        pt_fail_number(c, where, user ? "user read fault at %p" : "kernel read fault at %p", (s64)address);
    return !error;
}

pt_s64 pt_read_number(struct pt_context *c, pt_u32 where, enum pt_address_space space, pt_s64 address,
                      pt_u32 size)
{
    s64 value = 0;

    return read_memory(c, where, &value, space, address, min_t(u32, size, sizeof(value))) ? value : 0;
}

void pt_read_string(struct pt_context *c, pt_u32 where, char *out, enum pt_address_space space,
                    pt_s64 address, pt_s64 limit)
{
    enum {
        PIECE = 64
    }; /* divides a page, so a piece never reaches into one that the string does not */
    /* One more than fits, to tell whether the string goes on. */
    const u32 wanted = clamp_t(s64, limit, 0, c->string_size);
    u32 length = 0;

    while (length < wanted) {
        u64 from = (u64)address + length;
        u32 end = min_t(u32, wanted, length + PIECE - from % PIECE);

        if (!read_memory(c, where, out + length, space, from, end - length))
            break;
        for (; length < end; length++)
            if (!out[length])
                return;
    }
    if (length == c->string_size) {
        pt_string_note_cut(c, where);
        length--;
    }
    out[length] = '\0';
}

void pt_read_bytes(struct pt_context *c, pt_u32 where, char *out, pt_s64 address, pt_s64 size)
{
    if (size < 0 || size > c->string_size)
        pt_fail_number(c, where, "cannot print %d bytes of memory: the limit is MAXSTRINGLEN", size);
    else
        read_memory(c, where, out, PT_KERNEL_SPACE, address, size);
}
