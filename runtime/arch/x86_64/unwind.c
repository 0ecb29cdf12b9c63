// SPDX-License-Identifier: GPL-2.0-only
#include "arch/unwind.h"

#include "abi/analysis.h"
#include "compat/instances.h"

#include <asm/text-patching.h>
#include <asm/unwind.h>
#include <linux/uaccess.h>

/* Before Linux 5.16 the kernel's walk takes a kretprobe's trampoline for the caller, and with ORC ends there.
 */
static unsigned long caller_of(struct unwind_state *state)
{
#if defined(HAVE_KRETPROBE_UNWINDING)
    return unwind_get_return_address(state);
#elif defined(CONFIG_UNWINDER_ORC)
    const unsigned long slot = state->sp - sizeof(slot);

    if (!state->regs)
        state->ip = pt_replaced_return(slot, slot, state->ip);
    return unwind_get_return_address(state);
#elif defined(CONFIG_UNWINDER_FRAME_POINTER)
    const unsigned long slot = (unsigned long)(state->bp + 1);

    return pt_replaced_return(slot, slot, unwind_get_return_address(state));
#else
    return unwind_get_return_address(state);
#endif
}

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
        callers[count] = caller_of(&state);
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

static bool follows_call_of(unsigned long address, unsigned long function)
{
    struct __packed {
        u8 opcode;
        s32 distance;
    } call;

    return address &&
           !copy_from_kernel_nofault(&call, (const void *)(address - sizeof(call)), sizeof(call)) &&
           call.opcode == CALL_INSN_OPCODE && address + call.distance == function;
}

/* A word on the stack may be left from an earlier call, so only a call of this very function is believed. */
unsigned long pt_arch_skipped_caller(const struct pt_regs *registers, unsigned long function,
                                     unsigned long walked)
{
    u64 words[PT_STACK_TOP_WORDS] = {};

    if (follows_call_of(walked, function))
        return 0;
    pt_arch_stack_top(registers, words, ARRAY_SIZE(words));
    for (size_t i = 0; i < ARRAY_SIZE(words); i++)
        if (follows_call_of(words[i], function))
            return words[i];
    return 0;
}
