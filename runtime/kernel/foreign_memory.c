// SPDX-License-Identifier: GPL-2.0-only
#include "kernel/foreign_memory.h"

#include "arch/arch.h"
#include "compat/uaccess.h"

#include <linux/irqflags.h>
#include <linux/minmax.h>
#include <linux/uaccess.h>

static bool touches_device(u64 address, size_t size)
{
    unsigned long flags;
    bool found = false;

    raw_local_irq_save(flags);
    for (u64 offset = 0; offset < address % PAGE_SIZE + size; offset += PAGE_SIZE)
        found |= pt_arch_is_device((address & PAGE_MASK) + offset);
    raw_local_irq_restore(flags);
    return found;
}

static noinline int read_by_pages(void *out, u64 address, size_t size)
{
    unsigned long flags;
    int error = IS_ENABLED(CONFIG_ARM64) ? 0 : -EFAULT;

    raw_local_irq_save(flags);
    for (size_t done = 0, part; IS_ENABLED(CONFIG_ARM64) && !error && done < size; done += part) {
        part = min_t(size_t, size - done, PAGE_SIZE - (address + done) % PAGE_SIZE);
        if (copy_from_user_nofault(out + done, (const void __user *)(address + done), part))
            error = pt_arch_read_unused_page(out + done, address + done, part);
    }
    raw_local_irq_restore(flags);
    return error;
}

int pt_read_foreign(void *out, enum pt_address_space space, u64 address, size_t size)
{
    /* Only x86 keeps a kernel read out of user space by itself. */
    if (space == PT_KERNEL_SPACE && (s64)address >= 0)
        return -EFAULT;
    if (touches_device(address, size))
        return -ENODEV;
    if (space == PT_USER_SPACE)
        return copy_from_user_nofault(out, (const void __user *)address, size)
                   ? read_by_pages(out, address, size)
                   : 0;
    return copy_from_kernel_nofault(out, (const void *)address, size) ? -EFAULT : 0;
}

unsigned long pt_kernel_word(const void *address)
{
    unsigned long word;

    return pt_read_foreign(&word, PT_KERNEL_SPACE, (u64)address, sizeof(word)) ? 0 : word;
}

int pt_write_foreign(enum pt_address_space space, u64 address, const void *bytes, size_t size)
{
    int error = 0;

    for (size_t done = 0, part; !error && done < size; done += part) {
        u64 value = 0;

        part = rounddown_pow_of_two(min(size - done, sizeof(value)));
        /* This keeps out devices, and the addresses at which x86 warns of a fault. */
        error = pt_read_foreign(&value, space, address + done, part);
        memcpy(&value, bytes + done, part);
        if (!error && space == PT_USER_SPACE)
            error = copy_to_user_nofault((void __user *)(address + done), &value, part) ? -EFAULT : 0;
        else if (!error)
            error = pt_store_nofault((void *)(address + done), &value, part);
    }
    return error;
}

static bool read_memory(struct pt_context *c, u32 where, void *out, enum pt_address_space space, u64 address,
                        size_t size)
{
    const int error = pt_read_foreign(out, space, address, size);

    if (error == -ENODEV)
        pt_fail_number(c, where, "%p is a device's memory, which is not safe to read", (s64)address);
    else if (error)
        pt_fail_number(c, where, space == PT_USER_SPACE ? "user read fault at %p" : "kernel read fault at %p",
                       (s64)address);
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

void pt_read_bytes(struct pt_context *c, pt_u32 where, char *out, pt_u32 space, pt_s64 address, pt_s64 size)
{
    if (size < 0 || size > c->string_size)
        pt_fail_number(c, where, "cannot print %d bytes of memory: the limit is MAXSTRINGLEN", size);
    else
        read_memory(c, where, out, space, address, size);
}
