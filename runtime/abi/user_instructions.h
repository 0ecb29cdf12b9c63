// SPDX-License-Identifier: GPL-2.0-only
/* Instructions of programs. `code` is the eight bytes from an instruction's start. */
#pragma once

#include "abi/types.h"

/* What the kernel does with a probed instruction, which decides what a hit costs. */
enum pt_instruction_kind {
    PT_IS_STEPPED,
    PT_IS_STEPPED_AGAIN, /* the same as the last; since Linux 6.13, arm64 then skips a flush of the cache */
    PT_IS_NOP,
    PT_IS_LONG_NOP,  /* x86-64's, which only later kernels simulate */
    PT_IS_SIMULATED, /* x86-64's push; arm64's adr, adrp and loads of literals */
    PT_IS_JUMP,
    PT_IS_CONDITIONAL_JUMP,
    PT_IS_INDIRECT_JUMP,
    PT_IS_CALL,
    PT_IS_RETURN,
    PT_INSTRUCTION_KINDS,
};

/*
 * The kernel picks what to simulate by the opcode alone. So it takes some vector instructions, such as vpor
 * and vpbroadcastb, for jumps or for a nop, and a probe would keep them from running.
 */
static inline bool pt_x86_64_is_misread(pt_u64 code)
{
    const pt_u32 first = code & 0xff;
    const pt_u32 prefix_size = first == 0xc5 ? 2 : first == 0xc4 ? 3 : first == 0x62 ? 4 : 0;
    const pt_u32 opcode = code >> 8 * prefix_size & 0xff;

    if (!prefix_size)
        return (code & 0xfff1) == 0x9041; /* an exchange with r8 */
    return (opcode & 0xf0) == 0x70 || opcode == 0x90 || opcode == 0xe8 || opcode == 0xe9 || opcode == 0xeb;
}
