// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "library/constants.h"

/* Appends what pt_describe gives. Memory that cannot be read is shown by its address. Context: any. */
void pt_describe_into(struct pt_context *c, pt_u32 where, struct pt_sink *sink, const char *kind,
                      pt_s64 value, pt_s64 size);
/* A sink over a string result, and its ending. */
struct pt_sink pt_sink_open(const struct pt_context *c, char *out);
void pt_sink_close(struct pt_context *c, pt_u32 where, const struct pt_sink *sink);
