// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "results/profile.h"

/* The profile with one row for each function, and no paths or single calls. It shares the first one's memory.
 */
struct profile merge_keys(struct arena *arena, const struct profile *profile);
