// SPDX-License-Identifier: GPL-2.0-only
/* Sets an instruction's `reads` and `writes`. */
#pragma once

#include "analysis/disasm/disasm.h"

/* pkg-config names the headers' own folder for Capstone 4 and 5, and the one above it for 6. */
#if __has_include(<capstone.h>)
#include <capstone.h>
#else
#include <capstone/capstone.h>
#endif

void find_x86_64_registers(csh handle, const cs_insn *decoded, struct instruction *instruction);
void find_arm64_registers(const char *mnemonic, const char *operands, struct instruction *instruction);
