// SPDX-License-Identifier: GPL-2.0-only
/* Behind pt_module_address. Context: process. */
#pragma once

#include <linux/types.h>

int pt_symbols_create(void);
void pt_symbols_destroy(void);

struct module;

/* Of the module that is `coming`, or else of the loaded one of that name. True if there is no such module. */
bool pt_is_init_code(const struct module *coming, const char *name, unsigned long address);
