// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "library/constants.h"

/*
 * Appends what pt_describe gives. Memory that cannot be read is shown by its address, and the result is then
 * false. Context: any.
 */
bool pt_describe_into(struct pt_context *c, pt_u32 where, struct pt_sink *sink, const char *kind,
                      pt_s64 value, pt_s64 size);
