// SPDX-License-Identifier: GPL-2.0-only
/* Where a hunt's next round puts its probes. */
#pragma once

#include "analysis/stall/search.h"

/* The untried instructions of the stretch that run least often. */
bool *marks_candidates(const struct hunt *hunt);
/* Marks the stretch's ends in a new round, and the candidates: all if they are few, and otherwise those that
 * start blocks or make calls, evenly thinned. */
void marks_place(struct hunt *hunt, const bool *candidates);
