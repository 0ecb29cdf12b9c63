// SPDX-License-Identifier: GPL-2.0-only
/* The figures of `pmtap selftest`, each true against measured. */
#pragma once

#include "base/strbuf.h"
#include "base/vec.h"

#include <stdbool.h>

struct comparison {
    const char *what, *unit;
    const char *how; /* the way of attaching or sampling */
    double truth;    /* NAN, as `measured` may be, where there is no figure */
    double measured;
    double below, above; /* how far from the truth it may be; `above` may be INFINITY */
};

struct verdict {
    struct arena *arena;
    VEC(struct comparison) comparisons;
    string_vec remarks; /* what was not tried, and what the runs said */
};

void verdict_add(struct verdict *verdict, struct comparison comparison);
/* Unless it has been made. */
void verdict_remark(struct verdict *verdict, const char *remark);
size_t verdict_count_off(const struct verdict *verdict);
void verdict_print(const struct verdict *verdict, struct strbuf *out);
