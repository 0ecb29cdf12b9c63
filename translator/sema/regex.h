// SPDX-License-Identifier: GPL-2.0-only
/* Compiles POSIX extended regular expressions to the tables of abi/regex.h. */
#pragma once

#include "abi/regex.h"
#include "base/vec.h"

struct compiled_regex {
    VEC(struct pt_regex_step) steps;
    VEC(struct pt_byte_set) sets;
    unsigned group_count;
};

/* NULL, or what is wrong with the pattern. */
const char *regex_compile(struct arena *arena, const char *pattern, struct compiled_regex *regex);
