// SPDX-License-Identifier: GPL-2.0-only
/* Sets of the instructions of the function that a search is in, and what its range holds. */
#pragma once

#include "analysis/stall/search.h"

/* A set has a flag for each of so many instructions. */
size_t set_limit(const struct stall_search *search);
bool *set_new(const struct stall_search *search);
size_t set_size(const struct stall_search *search, const bool *set);
bool *set_without(const struct stall_search *search, const bool *set, const bool *others);

/* The probe at which the range starts; empty if that is in another function. */
bool *range_start(const struct stall_search *search);
/* The instructions that are still in a loop when none may pass through `cut`. */
bool *range_loops(const struct stall_search *search, const bool *cut);
/* The range's one call, or OUTSIDE. `is_alone`: nothing else in the range could stall. */
size_t range_only_call(const struct stall_search *search, size_t *calls, bool *is_alone);
