// SPDX-License-Identifier: GPL-2.0-only
/* The forms that option values take. */
#pragma once

#include <stdbool.h>

/* NULL for a good value; otherwise what was wanted, worded to follow "needs". */
typedef const char *value_check(const char *value);

value_check check_not_empty, check_define, check_assignment, check_seconds, check_attach, check_format,
    check_threshold, check_module_name, check_cpi;

/* A decimal number from 1 to `maximum`. */
bool parse_count(const char *text, unsigned maximum, unsigned *count);
