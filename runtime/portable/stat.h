// SPDX-License-Identifier: GPL-2.0-only
/* What the rest of the runtime needs of statistics, besides abi/stat.h. */
#pragma once

#include "abi/stat.h"

/* Below, at or above 0 as a's figure is to b's. Exact even where the figure does not fit a number. */
int pt_stat_compare(const struct pt_stat *a, const struct pt_stat *b, enum pt_extractor what);
void pt_stat_merge(struct pt_stat *whole, const struct pt_stat *part, const struct pt_stat_shape *shape);
