// SPDX-License-Identifier: GPL-2.0-only
/* The kernel does not export its own walker, so this follows the frame records itself. */
#include "arch/unwind.h"

#include "arch/arch.h"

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
#ifdef HAVE_TASK_KRETPROBES
    struct kretprobe_instance *instance;

    llist_for_each_entry(instance, current->kretprobe_instances.first, llist)
        if ((unsigned long)instance->fp == record->caller_frame)
            address = (unsigned long)instance->ret_addr | (~0UL << VA_BITS_MIN);
#endif
    return address;
}

/* Assembly code may keep anything in the frame register, a device's address too. */
static bool read_frame(unsigned long address, struct saved_frame *record)
{
    unsigned long flags;
    bool is_safe;

    raw_local_irq_save(flags);
    is_safe =
        (long)address < 0 && !pt_arch_is_device(address) && !pt_arch_is_device(address + sizeof(*record) - 1);
    raw_local_irq_restore(flags);
    return is_safe && !copy_from_kernel_nofault(record, (const void *)address, sizeof(*record));
}

unsigned int pt_arch_unwind(const struct pt_regs *registers, unsigned long address, bool at_entry,
                            unsigned long *callers, unsigned int room)
{
    struct saved_frame record = {registers->regs[29], registers->regs[30]};
    unsigned int count = 0;

    if (at_entry && room)
        callers[count++] = real_return_address(&record);
    while (count < room && read_frame(record.caller_frame, &record) && record.return_address)
        callers[count++] = real_return_address(&record);
    return count;
}

unsigned long pt_arch_link_register(const struct pt_regs *registers)
{
    return registers->regs[30] | (~0UL << VA_BITS_MIN);
}

void pt_arch_stack_top(const struct pt_regs *registers, u64 *words, unsigned int count)
{
}
