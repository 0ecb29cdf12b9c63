// SPDX-License-Identifier: GPL-2.0-only
/* Mistakes in pmtap's command line that no single row of the option table can tell. */
#pragma once

#include "options/options.h"

/* `scope` is that of the command. */
MUST_CHECK struct error *usage_check(const struct options *options, unsigned scope);
/* Prints and frees the error, and returns EXIT_USAGE. */
int usage_report(struct error *error);
