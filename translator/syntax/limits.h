// SPDX-License-Identifier: GPL-2.0-only
/* How large a script may be. doc/language.md states the same figures. */
#pragma once

enum {
    MAX_SCRIPT_BYTES = 8 << 20,
    MAX_TOKENS = 2000000,      /* in one file, counting each time that a macro is expanded */
    MAX_SYNTAX_DEPTH = 1000,   /* bounds every recursive walk of a tree */
    MAX_EXPANSION_DEPTH = 100, /* of macros and conditionals within each other */
    MAX_POINTS_PER_PATTERN = 4096,
    MAX_POINT_COMPONENTS = 32,
};
