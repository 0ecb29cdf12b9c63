// SPDX-License-Identifier: GPL-2.0-only
/* Whose work stat, sample and stall look at: that of -c, -x or the command after "--", or everyone's. */
#pragma once

#include "options/options.h"

/* Fails if more than one of the three is given. */
MUST_CHECK struct error *workload_check(const struct options *options);
/* Whether one is given, and only its tasks are to be measured. */
bool workload_is_selected(const struct options *options);
void workload_tell_if_endless(const struct options *options, const char *activity);
