// SPDX-License-Identifier: GPL-2.0-only
/* The file that the plugin writes: one 64-bit word for each step of a guest with one CPU. */
#pragma once

#include <stdint.h>

enum step_kind {
    /* An instruction of the kernel is about to run, and may yet fault. */
    STEP_PLAIN,
    STEP_CALL, /* the next word is a STEP_RETURN_ADDRESS */
    STEP_RETURN,
    STEP_EXCEPTION_RETURN,
    STEP_STRING, /* with x86's rep: there is a step for each turn */

    STEP_RETURN_ADDRESS,
    STEP_USER, /* any number of instructions in user mode */
    /* The last instruction used this address, and looks like the one that saves, or restores, a task. */
    STEP_SAVED,
    STEP_RESTORED,
};

enum {
    STEP_KIND_SHIFT = 56 /* a kernel address has only ones from here on */
};

#define KERNEL_BITS (UINT64_MAX << STEP_KIND_SHIFT)

static inline uint64_t step_make(enum step_kind kind, uint64_t address)
{
    return (uint64_t)kind << STEP_KIND_SHIFT | (address & ~KERNEL_BITS);
}

static inline enum step_kind step_kind(uint64_t step)
{
    return (enum step_kind)(step >> STEP_KIND_SHIFT);
}

static inline uint64_t step_address(uint64_t step)
{
    return step | KERNEL_BITS;
}
