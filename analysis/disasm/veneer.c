// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/disasm/disasm.h"

#include <capstone.h>

/* The kernel's veneers all go through x16. */
static bool is_of_veneer(const cs_insn *instruction, arm64_insn id, uint8_t operand_count)
{
    const cs_arm64 *detail = &instruction->detail->arm64;
    return instruction->id == id && detail->op_count == operand_count &&
           detail->operands[0].reg == ARM64_REG_X16;
}

uint64_t veneer_target(uint64_t address, const uint8_t *bytes, size_t size)
{
    csh handle;
    if (size != VENEER_SIZE || cs_open(CS_ARCH_ARM64, CS_MODE_ARM, &handle) != CS_ERR_OK)
        return 0;
    cs_option(handle, CS_OPT_DETAIL, CS_OPT_ON);
    cs_insn *code = NULL;
    const size_t count = cs_disasm(handle, bytes, size, address, 0, &code);
    uint64_t target = 0;
    if (count == 3 && is_of_veneer(&code[0], ARM64_INS_ADRP, 2) && is_of_veneer(&code[1], ARM64_INS_ADD, 3) &&
        is_of_veneer(&code[2], ARM64_INS_BR, 1))
        target =
            (uint64_t)code[0].detail->arm64.operands[1].imm + (uint64_t)code[1].detail->arm64.operands[2].imm;
    cs_free(code, count);
    cs_close(&handle);
    return target;
}
