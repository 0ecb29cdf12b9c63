// SPDX-License-Identifier: GPL-2.0-only
/* Where a search's next run puts its probes. */
#pragma once

#include "analysis/stall/search.h"

/* The untried instructions of the range that run least often. */
bool *placement_candidates(const struct stall_search *search);
/*
 * Probes the range's ends in a new run, and the candidates: all if they are few, and otherwise those that
 * start blocks or make calls, evenly thinned.
 */
void placement_add_probes(struct stall_search *search, const bool *candidates);
