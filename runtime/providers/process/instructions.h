// SPDX-License-Identifier: GPL-2.0-only
/* What the runtime must know of a program's instructions. `code` is as in abi/user_instructions.h. */
#pragma once

#include "abi/user_instructions.h"

#include <linux/types.h>

struct pt_regs;

enum pt_instruction_kind pt_instruction_kind(u64 code);
/* False if the kernel would refuse it, or would run it wrongly. It tells of neither unless the file is
 * mapped. */
bool pt_instruction_takes_probe(u64 code);
/* The kernel may put a call of its own code in its place, which is not calibrated. */
bool pt_instruction_may_be_optimised(u64 code);
bool pt_instruction_is_stepped(enum pt_instruction_kind kind);
/* For a PT_IS_CONDITIONAL_JUMP that is about to run. */
bool pt_jump_is_taken(u64 code, const struct pt_regs *registers);
/* Whether a call may end with these eight bytes. */
bool pt_code_ends_in_call(u64 code);
