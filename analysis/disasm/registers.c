// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/disasm/registers.h"

#include <fnmatch.h>

static uint32_t x86_64_bit(unsigned name)
{
    static const struct {
        unsigned number;
        x86_reg names[5];
    } registers[] = {
        {1, {X86_REG_RDX, X86_REG_EDX, X86_REG_DX, X86_REG_DL, X86_REG_DH}},
        {2, {X86_REG_RCX, X86_REG_ECX, X86_REG_CX, X86_REG_CL, X86_REG_CH}},
        {4, {X86_REG_RSI, X86_REG_ESI, X86_REG_SI, X86_REG_SIL}},
        {5, {X86_REG_RDI, X86_REG_EDI, X86_REG_DI, X86_REG_DIL}},
        {8, {X86_REG_R8, X86_REG_R8D, X86_REG_R8W, X86_REG_R8B}},
        {9, {X86_REG_R9, X86_REG_R9D, X86_REG_R9W, X86_REG_R9B}},
    };
    for (size_t i = 0; name != X86_REG_INVALID && i < COUNT_OF(registers); i++)
        for (size_t part = 0; part < COUNT_OF(registers[i].names); part++)
            if (registers[i].names[part] == name)
                return 1U << registers[i].number;
    return 0;
}

void find_x86_64_registers(csh handle, const cs_insn *decoded, struct instruction *instruction)
{
    const cs_x86 *detail = &decoded->detail->x86;
    cs_regs read, written;
    uint8_t read_count = 0, written_count = 0;
    if (instruction->is_padding ||
        cs_regs_access(handle, decoded, read, &read_count, written, &written_count) != CS_ERR_OK)
        return;
    /* With one register for both operands, the result of these does not depend on it. */
    const bool only_sets =
        (decoded->id == X86_INS_XOR || decoded->id == X86_INS_SUB || decoded->id == X86_INS_SBB) &&
        detail->op_count == 2 && detail->operands[0].type == X86_OP_REG &&
        detail->operands[1].type == X86_OP_REG && detail->operands[0].reg == detail->operands[1].reg;
    for (size_t i = 0; i < read_count && !only_sets; i++)
        instruction->reads |= x86_64_bit(read[i]);
    for (size_t i = 0; i < written_count; i++)
        instruction->writes |= x86_64_bit(written[i]);
}

static uint32_t arm64_bit(unsigned name)
{
    if (name >= ARM64_REG_X0 && name <= ARM64_REG_X7)
        return 1U << (name - ARM64_REG_X0);
    return name >= ARM64_REG_W0 && name <= ARM64_REG_W7 ? 1U << (name - ARM64_REG_W0) : 0;
}

/* Capstone 4 is often wrong about which operands an arm64 instruction writes. Results come first. */
static size_t arm64_results(const char *mnemonic)
{
    static const struct {
        const char *pattern;
        size_t results;
    } exceptions[] = {
        {"st?(l)x[rp]*", 1},
        {"@(st*|cmp|cmn|tst|ccm?|cb*|tb*z|br|blr|ret|msr|dc|ic|at|tlbi|prf*)", 0},
        {"ld?(n|x|ax)p?(sw)", 2},
    };
    for (size_t i = 0; i < COUNT_OF(exceptions); i++)
        if (fnmatch(exceptions[i].pattern, mnemonic, FNM_EXTMATCH) == 0)
            return exceptions[i].results;
    return 1;
}

void find_arm64_registers(const cs_insn *decoded, struct instruction *instruction)
{
    const cs_arm64 *detail = &decoded->detail->arm64;
    const size_t results = arm64_results(decoded->mnemonic);
    for (size_t i = 0; i < detail->op_count; i++) {
        const cs_arm64_op *operand = &detail->operands[i];
        if (operand->type == ARM64_OP_MEM)
            instruction->reads |= arm64_bit(operand->mem.base) | arm64_bit(operand->mem.index);
        else if (operand->type == ARM64_OP_REG)
            *(i < results ? &instruction->writes : &instruction->reads) |= arm64_bit(operand->reg);
    }
}
