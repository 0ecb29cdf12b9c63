// SPDX-License-Identifier: GPL-2.0-only
/* From a checked program to C that includes only abi/script.h. */
#pragma once

#include "sema/program.h"

void codegen_program(const struct program *program, const struct target *target, bool keeps_name,
                     struct strbuf *out);
