// SPDX-License-Identifier: GPL-2.0-only
/* The types that a header declares, for @cast. Nothing that is compiled here is ever loaded. */
#pragma once

#include "target/target.h"

/* Gives a cached object file whose DWARF has every type of these #include lines, of the kernel or of a
 * program. */
MUST_CHECK struct error *header_types_build(struct arena *arena, struct target *target, bool of_kernel,
                                            const char *includes, const char **path);
