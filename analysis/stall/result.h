// SPDX-License-Identifier: GPL-2.0-only
/* The result of `pmtap stall`, from the place that a search has come to. */
#pragma once

#include "analysis/stall/search.h"

/* Those instructions of the search's function, with the figures of its range. */
struct stall_step stall_result_step(struct stall_search *search, size_t first, size_t last);
/* Completes the result with what is known so far. There is one only if it counts a run. */
void stall_result_finish(struct stall_search *search);
