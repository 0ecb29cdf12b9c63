// SPDX-License-Identifier: GPL-2.0-only
/* Which of its argument registers a function's code reads. A caller need not set the others. */
#pragma once

#include "base/table.h"
#include "debuginfo/debuginfo.h"

struct argument_finder {
    struct arena *arena;
    struct target *target;
    struct debuginfo *debuginfo;
    struct table files; /* by module; "" is vmlinux */
};

/*
 * A bit for each register that is sure to be read, by DWARF's numbers. False if the function's code is not at
 * hand. `finder` is a struct argument_finder, and `module` is NULL for vmlinux.
 */
bool arguments_find_read(void *finder, const char *module, const char *function, uint32_t *registers);
