// SPDX-License-Identifier: GPL-2.0-only
/* Behind pt_module_address. Context: process. */
#pragma once

int pt_symbols_create(void);
void pt_symbols_destroy(void);
