// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "options/options.h"

/* Runs `handler` at the entry of each function that the operands name, and returns the exit status. */
int stat_run(const struct options *options, const char *script_name, const char *handler);
