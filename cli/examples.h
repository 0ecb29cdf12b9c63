// SPDX-License-Identifier: GPL-2.0-only
/* The scripts that come with pmtap. The line after each one's licence says what it does. */
#pragma once

#include "base/error.h"
#include "base/vec.h"

MUST_CHECK struct error *examples_list(struct arena *arena);
/* The name may end in ".stp". */
MUST_CHECK struct error *examples_find(struct arena *arena, const char *name, const char **path);
MUST_CHECK struct error *examples_names(struct arena *arena, string_vec *names);
