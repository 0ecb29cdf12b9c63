// SPDX-License-Identifier: GPL-2.0-only
/* How generated code calls a piece of embedded C, which is compiled apart. library/embedded.h is the other
 * side. */
#pragma once

#include "abi/call.h"

/*
 * `result` is the struct pt_invocation of a function whose body this is, or the room for an expression's
 * value. The `string` of each of `variables` is the address of a parameter or a global. `text` is room for
 * one string, and `text_format` is the manifest's "%s".
 */
typedef void pt_embedded_code(struct pt_context *c, pt_u32 where, void *result, const union pt_key *variables,
                              char *text, pt_u32 text_format);
