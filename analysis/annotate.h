// SPDX-License-Identifier: GPL-2.0-only
/* An instruction as it is shown: with its target by name and, where DWARF tells, its source line. */
#pragma once

#include "analysis/symtab.h"
#include "results/listing.h"

struct listed_instruction annotate(struct symtab *symtab, struct function *function,
                                   const struct instruction *instruction);
