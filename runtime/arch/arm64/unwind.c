// SPDX-License-Identifier: GPL-2.0-only
/* The kernel does not export its own walker, so this follows the frame records itself. */
#include "arch/unwind.h"

#include "arch/arch.h"
#include "compat/instances.h"

#include <linux/uaccess.h>

struct saved_frame {
    unsigned long caller_frame, return_address;
};

/*
 * A return probe notes the caller's frame beside the address that it replaced. Before Linux 5.16 it noted the
 * stack pointer, which lay between the two frames: at `above_callee` or later.
 */
static unsigned long real_return_address(const struct saved_frame *record, unsigned long above_callee)
{
    unsigned long lowest = record->caller_frame;

    if (!__is_defined(HAVE_KRETPROBE_UNWINDING) && record->caller_frame - above_callee < THREAD_SIZE)
        lowest = above_callee;
    /* The upper bits may hold a signature. */
    return pt_replaced_return(lowest, record->caller_frame, record->return_address) | (~0UL << VA_BITS_MIN);
}

/* Assembly code may keep anything in the frame and link registers, a device's address too. */
static bool read_safely(unsigned long address, void *to, size_t size)
{
    unsigned long flags;
    bool is_safe;

    raw_local_irq_save(flags);
    is_safe = (long)address < 0 && !pt_arch_is_device(address) && !pt_arch_is_device(address + size - 1);
    raw_local_irq_restore(flags);
    return is_safe && !copy_from_kernel_nofault(to, (const void *)address, size);
}

unsigned int pt_arch_unwind(const struct pt_regs *registers, unsigned long address, bool at_entry,
                            unsigned long *callers, unsigned int room)
{
    struct saved_frame record = {registers->regs[29], registers->regs[30]};
    unsigned int count = 0;

    if (at_entry && room)
        callers[count++] = real_return_address(&record, registers->sp);
    for (unsigned long frame = record.caller_frame;
         count < room && read_safely(frame, &record, sizeof(record)) && record.return_address;
         frame = record.caller_frame)
        callers[count++] = real_return_address(&record, frame + sizeof(record));
    return count;
}

static bool follows_call(unsigned long address)
{
    u32 code;

    /* BL; then BLR, with or without authentication. */
    return read_safely(address - sizeof(code), &code, sizeof(code)) &&
           ((code & 0xfc000000) == 0x94000000 || (code & 0xfefff000) == 0xd63f0000);
}

/* A function that has saved it may use the link register for anything. */
unsigned long pt_arch_skipped_caller(const struct pt_regs *registers, unsigned long function,
                                     unsigned long walked)
{
    const unsigned long address = pt_arch_link_register(registers);

    return address != walked && follows_call(address) ? address : 0;
}

unsigned long pt_arch_link_register(const struct pt_regs *registers)
{
    return registers->regs[30] | (~0UL << VA_BITS_MIN);
}

void pt_arch_stack_top(const struct pt_regs *registers, u64 *words, unsigned int count)
{
}
