// SPDX-License-Identifier: GPL-2.0-only
/* FUNCTION on the command line of stat, sample and stall. */
#pragma once

#include "analysis/sample/sampler.h"
#include "cli/machine.h"

typedef VEC(const struct kernel_symbol *) matched_symbol_vec;

/* Fails unless the word names or matches a function. Each module's symbols are together. */
MUST_CHECK struct error *functions_find(struct machine *machine, const char *word,
                                        struct function_request *request, matched_symbol_vec *matches);
/* The probe point of a name in a module, or for NULL in vmlinux. */
const char *function_point(struct arena *arena, const char *module, const char *name);
