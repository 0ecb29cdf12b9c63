// SPDX-License-Identifier: GPL-2.0-only
/* Sets of the instructions of the function that a hunt is in, and what its stretch holds. */
#pragma once

#include "analysis/stall/search.h"

/* A set has a flag for each of so many instructions. */
size_t set_limit(const struct hunt *hunt);
bool *set_new(const struct hunt *hunt);
size_t set_size(const struct hunt *hunt, const bool *set);
bool *set_without(const struct hunt *hunt, const bool *set, const bool *others);

/* The mark at which the stretch starts; empty if that is in another function. */
bool *stretch_start(const struct hunt *hunt);
/* The instructions that are still in a loop when none may pass through `cut`. */
bool *stretch_loops(const struct hunt *hunt, const bool *cut);
/* The stretch's one call, or OUTSIDE. `is_alone`: nothing else in the stretch could stall. */
size_t stretch_only_call(const struct hunt *hunt, size_t *calls, bool *is_alone);
