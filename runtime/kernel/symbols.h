// SPDX-License-Identifier: GPL-2.0-only
/* Behind pt_module_address. Context: process. */
#pragma once

#include <linux/types.h>

int pt_symbols_create(void);
void pt_symbols_destroy(void);

struct module;

/* Of the module that is `coming`, or else of the loaded one of that name. True if there is no such module. */
bool pt_is_init_code(const struct module *coming, const char *name, unsigned long address);

/* Null, or a loaded module that the caller must put. */
struct module *pt_module_get(const char *name);
/* 0 if there is none. It is quick for names that come in the order of the module's own table. */
unsigned long pt_module_find_next(const struct module *module, const char *name, u32 *position);
