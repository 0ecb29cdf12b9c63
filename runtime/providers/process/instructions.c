// SPDX-License-Identifier: GPL-2.0-only
#include "providers/process/instructions.h"

#include <linux/ptrace.h>
#include <linux/string.h>
#include <linux/unistd.h>

#ifdef CONFIG_X86_64

static bool is_one_of(u8 byte, const char *bytes)
{
    return byte && strchr(bytes, byte);
}

static bool is_legacy_prefix(u8 byte)
{
    return is_one_of(byte, "\x26\x2e\x36\x3e\x64\x65\x66\x67\xf0\xf2\xf3");
}

static u64 from_opcode(u64 code)
{
    while (is_legacy_prefix(code & 0xff))
        code >>= 8;
    return (code & 0xf0) == 0x40 ? code >> 8 : code;
}

enum pt_instruction_kind pt_instruction_kind(u64 code)
{
    const u64 bare = from_opcode(code);
    const u8 opcode = bare & 0xff, next = bare >> 8 & 0xff;

    switch (opcode) {
    case 0x0f:
        return (next & 0xf0) == 0x80 ? PT_IS_CONDITIONAL_JUMP : next == 0x1f ? PT_IS_LONG_NOP : PT_IS_STEPPED;
    case 0x50 ... 0x57:
        return PT_IS_SIMULATED;
    case 0x70 ... 0x7f:
        return PT_IS_CONDITIONAL_JUMP;
    case 0x90:
        return PT_IS_NOP;
    case 0xc2:
    case 0xc3:
        return PT_IS_RETURN;
    case 0xe8:
        return PT_IS_CALL;
    case 0xe9:
    case 0xeb:
        return PT_IS_JUMP;
    case 0xff:
        return (next >> 3 & 7) == 4 ? PT_IS_INDIRECT_JUMP : PT_IS_STEPPED;
    default:
        return PT_IS_STEPPED;
    }
}

bool pt_instruction_takes_probe(u64 code)
{
    const u64 bare = from_opcode(code);

    for (u64 rest = code; is_legacy_prefix(rest & 0xff); rest >>= 8)
        if (is_one_of(rest & 0xff, "\x26\x2e\x36\x3e\xf0"))
            return false;
    /* pushf would show the flag for stepping, and syscall might never come back from its step. */
    return !pt_x86_64_is_misread(code) && !is_one_of(bare & 0xff, "\x9c\x9d\xcc\xcd\xf4") &&
           (bare & 0xffff) != 0x050f;
}

bool pt_instruction_may_be_optimised(u64 code)
{
#ifdef __NR_uprobe
    return (code & 0xffffffffff) == 0x0000441f0f;
#else
    return false;
#endif
}

bool pt_instruction_is_stepped(enum pt_instruction_kind kind)
{
    return kind == PT_IS_STEPPED || kind == PT_IS_LONG_NOP || kind == PT_IS_INDIRECT_JUMP ||
           kind == PT_IS_RETURN;
}

bool pt_jump_is_taken(u64 code, const struct pt_regs *registers)
{
    const u64 bare = from_opcode(code);
    const u32 condition = ((bare & 0xff) == 0x0f ? bare >> 8 : bare) & 0xf;
    const bool carry = registers->flags & X86_EFLAGS_CF, zero = registers->flags & X86_EFLAGS_ZF;
    const bool sign = registers->flags & X86_EFLAGS_SF, overflow = registers->flags & X86_EFLAGS_OF;
    const bool holds[] = {overflow,
                          carry,
                          zero,
                          carry || zero,
                          sign,
                          registers->flags & X86_EFLAGS_PF,
                          sign != overflow,
                          sign != overflow || zero};

    return holds[condition / 2] != (condition & 1);
}

/* Of an operand's bytes, from its ModRM byte on. */
static u32 operand_size(u64 operand)
{
    const u32 mode = operand >> 6 & 3, has_index = mode != 3 && (operand & 7) == 4;
    const u32 base = (has_index ? operand >> 8 : operand) & 7;

    return 1 + has_index + (mode == 1 ? 1 : mode == 2 || (mode == 0 && base == 5) ? 4 : 0);
}

bool pt_code_ends_in_call(u64 code)
{
    for (u32 size = 2; size < sizeof(code); size++) {
        const u64 call = code >> 8 * (sizeof(code) - size);

        if ((call & 0xff) == 0xe8 ? size == 5
                                  : (call & 0x38ff) == 0x10ff && 1 + operand_size(call >> 8) == size)
            return true;
    }
    return false;
}

#else

enum pt_instruction_kind pt_instruction_kind(u64 code)
{
    static const struct {
        u32 mask, value;
        enum pt_instruction_kind kind;
    } forms[] = {
        {0xffffffff, 0xd503201f, PT_IS_NOP},
        {0xffffffff, 0xd65f03c0, PT_IS_RETURN},
        {0xfc000000, 0x14000000, PT_IS_JUMP},
        {0xfc000000, 0x94000000, PT_IS_CALL},
        {0xff000010, 0x54000000, PT_IS_CONDITIONAL_JUMP}, /* b.cond */
        {0x7c000000, 0x34000000, PT_IS_CONDITIONAL_JUMP}, /* cbz, cbnz, tbz, tbnz */
        {0xff9ffc1f, 0xd61f0000, PT_IS_INDIRECT_JUMP},    /* br, blr, and ret by another register */
        {0x1f000000, 0x10000000, PT_IS_SIMULATED},        /* adr, adrp */
        {0x3f000000, 0x18000000, PT_IS_SIMULATED},        /* ldr of a literal */
    };

    for (size_t i = 0; i < ARRAY_SIZE(forms); i++)
        if ((code & forms[i].mask) == forms[i].value)
            return forms[i].kind;
    return PT_IS_STEPPED;
}

bool pt_instruction_takes_probe(u64 code)
{
    const bool is_exclusive = (code & 0x3f800000) == 0x08000000,
               is_exception = (code & 0xff000000) == 0xd4000000;
    const bool is_signed_branch = (code & 0xfe000800) == 0xd6000800;

    return !is_exclusive && !is_exception && !is_signed_branch;
}

bool pt_instruction_may_be_optimised(u64 code)
{
    return false;
}

bool pt_instruction_is_stepped(enum pt_instruction_kind kind)
{
    return kind == PT_IS_STEPPED;
}

static bool condition_holds(u32 condition, u64 state)
{
    const bool negative = state & PSR_N_BIT, zero = state & PSR_Z_BIT;
    const bool carry = state & PSR_C_BIT, overflow = state & PSR_V_BIT;
    const bool holds[] = {
        zero, carry, negative, overflow, carry && !zero, negative == overflow, negative == overflow && !zero};

    return condition / 2 == ARRAY_SIZE(holds) || holds[condition / 2] != (condition & 1);
}

bool pt_jump_is_taken(u64 code, const struct pt_regs *registers)
{
    const u64 value = pt_regs_read_reg(registers, code & 31);
    const bool is_wide = code & BIT(31), wants_set = code & BIT(24);

    if ((code & 0xff000000) == 0x54000000)
        return condition_holds(code & 0xf, registers->pstate);
    if (code & BIT(25))
        return (value >> (32 * is_wide + (code >> 19 & 31)) & 1) == wants_set;
    return ((is_wide ? value : (u32)value) != 0) == wants_set;
}

bool pt_code_ends_in_call(u64 code)
{
    const u32 last = code >> 32;

    /* The second is blr, with a signature or without. */
    return (last & 0xfc000000) == 0x94000000 || (last & 0xfeff0000) == 0xd63f0000;
}

#endif
