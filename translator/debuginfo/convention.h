// SPDX-License-Identifier: GPL-2.0-only
/* Where the calling convention puts a function's arguments and its result. Registers have DWARF's numbers. */
#pragma once

#include "debuginfo/location.h"

struct convention {
    const char *arch;
    unsigned argument_registers[8], argument_register_count;
    unsigned result_registers[2];
    unsigned stack_pointer;
    unsigned register_count; /* those below this number are saved when a probe fires */
    /* Otherwise it is in `link_register`, and the caller's stack arguments start at the stack pointer. */
    bool return_address_is_pushed;
    unsigned link_register;

    bool large_records_by_reference; /* otherwise they are copied to the stack */
    bool large_result_takes_argument;
    bool packed_records_are_large;
    bool pairs_start_even;     /* where a value is aligned to 16 bytes */
    bool stack_ends_registers; /* once an argument did not fit in them */
};

/* NULL for an architecture that pmtap lacks. */
const struct convention *convention_of(const char *arch);

/* These hold at the function's first instruction. The parameters are appended in order. */
void convention_parameters(struct arena *arena, const struct convention *convention,
                           const struct ctype *function, cvariable_vec *parameters);
bool convention_uses_only_registers(struct arena *arena, const struct convention *convention,
                                    const struct ctype *function);
const struct formula *convention_return_address(struct arena *arena, const struct convention *convention);
/* The stack pointer of the caller, before its call. */
const struct formula *convention_call_frame(struct arena *arena, const struct convention *convention);

/* This holds when it has returned. */
struct location convention_result(struct arena *arena, const struct convention *convention,
                                  const struct ctype *type);
