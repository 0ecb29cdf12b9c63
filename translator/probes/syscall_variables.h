// SPDX-License-Identifier: GPL-2.0-only
/* The locals and $variables of a system call's probe. */
#pragma once

#include "probes/probes.h"

/* `call` and `words` are from its row in abi/syscall_table.h. */
void syscall_add_variables(struct arena *arena, struct site *site, const char *call, const char *words);
/* Replaces them with those of process.syscall: $syscall, $arg1 to $arg6, and $return. */
void syscall_use_plain_variables(struct arena *arena, struct site *site);
