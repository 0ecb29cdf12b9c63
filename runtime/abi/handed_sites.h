/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The sites that a module with PT_TAKES_SITES is handed once it is loaded. Each is the entry of a function
 * that is measured, alone or in a graph. Nothing in them can name code to run.
 */
#pragma once

#include "abi/tables.h"

#define PT_MAX_HANDED_SITES (1U << 20)
#define PT_MAX_HANDED_STRINGS (1U << 28)
#define PT_NO_STRING 0xffffffffU

struct pt_handed_site {
    struct pt_function_site text; /* its `symbol` is null */
    /* Where each starts in the strings. `module` is PT_NO_STRING in vmlinux. */
    pt_u32 symbol, function, module;
    pt_u32 is_optional;
};

/* The sites follow it, and then their strings. */
struct pt_handed_sites {
    pt_u32 site_size; /* tells a table of another layout */
    pt_u32 site_count, strings_size;
    pt_u32 only_target; /* see PT_MEASURES_ONLY_TARGET */
    struct pt_limits limits;
};

static inline pt_u64 pt_handed_size(const struct pt_handed_sites *table)
{
    return sizeof(*table) + (pt_u64)table->site_count * table->site_size + table->strings_size;
}
