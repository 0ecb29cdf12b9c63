// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/disasm/registers.h"

#include <fnmatch.h>
#include <string.h>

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
    /* It may keep the old value, which Capstone 5 forgets. */
    if (strncmp(decoded->mnemonic, "cmov", strlen("cmov")) == 0)
        instruction->reads |= instruction->writes;
}

static uint32_t arm64_bit(const char *word, size_t length)
{
    return length == 2 && (word[0] == 'x' || word[0] == 'w') && word[1] >= '0' && word[1] <= '7'
               ? 1U << (word[1] - '0')
               : 0;
}

/* How many of its operands, which come first, an instruction writes. */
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

void find_arm64_registers(const char *mnemonic, const char *operands, struct instruction *instruction)
{
    size_t results = arm64_results(mnemonic);
    /* These atomics read their first operand. All but cas then write the second. */
    if (fnmatch("@(cas|swp|ld@(add|clr|eor|set|[su]m))*", mnemonic, FNM_EXTMATCH) == 0) {
        instruction->reads |= arm64_bit(operands, strcspn(operands, ","));
        if (*mnemonic != 'c')
            operands += strcspn(operands, " ");
    }
    for (size_t length; *operands; operands += length ?: 1) {
        length = strcspn(operands, " ,[]");
        *(results ? &instruction->writes : &instruction->reads) |= arm64_bit(operands, length);
        if (*operands == '[')
            results = 0;
        else if (*operands == ',' && results)
            results--;
    }
}
