// SPDX-License-Identifier: GPL-2.0-only
/* The result of `pmtap stall`, from the place that a hunt has come to. */
#pragma once

#include "analysis/stall/search.h"

/* Those instructions of the hunt's function, with the figures of its stretch. */
struct stall_step findings_step(struct hunt *hunt, size_t first, size_t last);
/* Completes the result with what is known so far. There is one only if it counts a round. */
void findings_finish(struct hunt *hunt);
