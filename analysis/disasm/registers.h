// SPDX-License-Identifier: GPL-2.0-only
/* Sets an instruction's `reads` and `writes`. */
#pragma once

#include "analysis/disasm/disasm.h"

#include <capstone.h>

void find_x86_64_registers(csh handle, const cs_insn *decoded, struct instruction *instruction);
void find_arm64_registers(const char *mnemonic, const char *operands, struct instruction *instruction);
