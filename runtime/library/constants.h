// SPDX-License-Identifier: GPL-2.0-only
/* The names of the kernel's constants, taken from its own headers. Context: any. */
#pragma once

#include "portable/format.h"

/* Such as O_WRONLY|O_CREAT. False if there is no such kind. */
bool pt_constants_write(struct pt_sink *sink, const char *kind, pt_s64 value);

void pt_sink_text(struct pt_sink *sink, const char *text);
/* `format` has one conversion. */
void pt_sink_number(struct pt_sink *sink, const char *format, pt_s64 number);
