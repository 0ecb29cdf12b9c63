// SPDX-License-Identifier: GPL-2.0-only
/* The structures that system calls take, read from the current task's memory. Context: any. */
#pragma once

#include "library/syscalls.h"
#include "portable/format.h"

/* Its members, or its address if it cannot be read. False if there is no such kind. */
bool pt_structure_write(struct pt_sink *sink, const char *kind, enum pt_structure_layout layout,
                        pt_s64 address, bool *is_whole);
