// SPDX-License-Identifier: GPL-2.0-only
#include "arch/unwind.h"

#include <asm/unwind.h>
#include <linux/uaccess.h>

unsigned int pt_arch_unwind(const struct pt_regs *registers, unsigned long address, bool at_entry,
                            unsigned long *callers, unsigned int room)
{
    /* A kprobe's saved address is one past its own, where the frame may have another shape. */
    struct pt_regs start = *registers;
    struct unwind_state state;
    unsigned int count = 0;

    start.ip = address;
    /* Only ORC knows of a function that has not made its frame yet. */
    if (at_entry && !IS_ENABLED(CONFIG_UNWINDER_ORC) && room)
        callers[count++] = *(const unsigned long *)start.sp;
    for (unwind_start(&state, current, &start, NULL); !unwind_done(&state) && count < room;
         unwind_next_frame(&state)) {
        callers[count] = unwind_get_return_address(&state);
        if (!callers[count])
            break;
        count++;
    }
    return count;
}

unsigned long pt_arch_link_register(const struct pt_regs *registers)
{
    return 0;
}

void pt_arch_stack_top(const struct pt_regs *registers, u64 *words, unsigned int count)
{
    const u64 *top = (const u64 *)registers->sp;
    u64 word;

    /* Early in an entry from user space, the register is still the program's. */
    if (IS_ENABLED(CONFIG_UNWINDER_ORC) || (long)top >= 0)
        return;
    for (unsigned int i = 0; i < count && !copy_from_kernel_nofault(&word, top + i, sizeof(word)); i++)
        words[i] = word >= __START_KERNEL_map && word < MODULES_END ? word : 0;
}
