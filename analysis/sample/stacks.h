// SPDX-License-Identifier: GPL-2.0-only
/* From the addresses of a sample to the functions that were running. */
#pragma once

#include "analysis/sample/sampler.h"

struct stack {
    VEC(struct function *) frames; /* the innermost first; NULL where no symbol covers the address */
    size_t own_frames;             /* those above any interrupted code */
    bool is_cut;
};

/* Adds the callers that have no frame: one that is only in a register, and one that ended in a jump. */
struct stack stack_resolve(const struct symtab *symtab, const struct hist_entry *hist);
bool function_is_requested(const function_request_vec *requests, const struct function *function);
