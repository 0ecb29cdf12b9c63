// SPDX-License-Identifier: GPL-2.0-only
/* Where a longjmp leads. musl stores the stack pointer as it is, and glibc hides it behind a secret. */
#include "providers/process/process.h"

#include <linux/auxvec.h>
#include <linux/mm.h>

#ifdef CONFIG_UPROBES

#define SAVED_STACK_POINTER (IS_ENABLED(CONFIG_X86_64) ? 6 : 13)

static unsigned long user_word(unsigned long address, u32 index)
{
    unsigned long word = 0;

    copy_from_user_nofault(&word, (const unsigned long __user *)address + index, sizeof(word));
    return word;
}

static unsigned long revealed(unsigned long hidden)
{
#ifdef CONFIG_X86_64
    return ror64(hidden, 17) ^ user_word(current->thread.fsbase, 6);
#else
    const unsigned long *facts = current->mm->saved_auxv;

    for (u32 i = 0; i + 1 < ARRAY_SIZE(current->mm->saved_auxv); i += 2)
        if (facts[i] == AT_RANDOM)
            return hidden ^ user_word(facts[i + 1], 1);
    return 0;
#endif
}

unsigned long pt_jump_buffer_target(unsigned long buffer)
{
    const unsigned long saved = user_word(buffer, SAVED_STACK_POINTER);
    const unsigned long readings[] = {revealed(saved), saved};
    bool is_own;

    for (size_t i = 0; i < ARRAY_SIZE(readings); i++)
        if (pt_own_stack_recall(readings[i], &is_own) && is_own)
            return readings[i];
    return 0;
}

#endif
