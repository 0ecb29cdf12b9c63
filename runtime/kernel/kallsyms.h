// SPDX-License-Identifier: GPL-2.0-only
/* From an address to its symbol. Context: that of the worker. */
#pragma once

#include "kernel/cpu.h"

/* The names lie in the worker's `symbol`, until its next lookup. */
struct pt_found_symbol {
    struct pt_symbol_report report;
    const char *name, *module;
};

/* False if no symbol covers the address. Otherwise the worker's `symbol` is "name+0x4/0x10 [module]". */
bool pt_kallsyms_lookup(struct pt_worker *worker, u64 address, struct pt_found_symbol *found);

/* As part of a record: how many bytes it takes, and then those bytes. */
u32 pt_found_symbol_size(const struct pt_found_symbol *found);
void pt_found_symbol_write(struct pt_worker *worker, const struct pt_found_symbol *found);
