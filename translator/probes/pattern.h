// SPDX-License-Identifier: GPL-2.0-only
/* "FUNCTION", "FUNCTION@FILE", and that with ":LINES" or "+LINES", such as ":*" or ":10,20-24". */
#pragma once

#include "base/vec.h"

#include <stdbool.h>

struct line_range {
    unsigned first, last;
};

struct code_pattern {
    const char *function;
    const char *file; /* or NULL */
    VEC(struct line_range) lines;
    bool is_relative; /* to the line that declares the function */
};

/* False if it is malformed. */
bool code_pattern_parse(struct arena *arena, const char *text, struct code_pattern *pattern);
/* The range in a function that is declared on that line. */
struct line_range code_pattern_range(const struct code_pattern *pattern, size_t index, unsigned declared);
