// SPDX-License-Identifier: GPL-2.0-only
/* The kernel does not export its own walker, so this follows the frame records itself. */
#include "arch/unwind.h"

#include <linux/kprobes.h>
#include <linux/uaccess.h>

struct saved_frame {
    unsigned long caller_frame, return_address;
};

/*
 * A return probe notes the caller's frame beside the address that it replaced. After tail calls several have
 * one frame, and the oldest has the real address.
 */
static unsigned long real_return_address(const struct saved_frame *record)
{
    /* The upper bits may hold a signature. */
    unsigned long address = record->return_address | (~0UL << VA_BITS_MIN);
    struct kretprobe_instance *instance;

    llist_for_each_entry(instance, current->kretprobe_instances.first,
                         llist) if ((unsigned long)instance->fp == record->caller_frame) address =
        (unsigned long)instance->ret_addr | (~0UL << VA_BITS_MIN);
    return address;
}

unsigned int pt_arch_unwind(const struct pt_regs *registers, unsigned long address, bool at_entry,
                            unsigned long *callers, unsigned int room)
{
    struct saved_frame record = {registers->regs[29], registers->regs[30]};
    unsigned int count = 0;

    if (at_entry && room)
        callers[count++] = real_return_address(&record);
    while (count < room && (long)record.caller_frame < 0 &&
           !copy_from_kernel_nofault(&record, (const void *)record.caller_frame, sizeof(record)) &&
           record.return_address)
        callers[count++] = real_return_address(&record);
    return count;
}
