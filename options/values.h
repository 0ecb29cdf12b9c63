// SPDX-License-Identifier: GPL-2.0-only
/* The forms that option values take. */
#pragma once

#include "abi/wire.h"
#include "base/strbuf.h"

#include <stdbool.h>

/* The release whose language and library pmtap has. */
#define SYSTEMTAP_VERSION "4.8"

/* Whether the value is good. It appends to `wanted` what a good one is, worded to follow "needs". */
typedef bool value_check(const char *value, struct strbuf *wanted);

value_check check_not_empty, check_define, check_assignment, check_seconds, check_attach, check_format,
    check_threshold, check_module_name, check_cpi, check_percent, check_interval, check_split, check_cgroup,
    check_rotation, check_version;

extern const char *const split_names[PT_SPLIT_COUNT];
/* An enum pt_split: PT_NO_SPLIT for NULL, or for a word that names none. */
unsigned parse_split(const char *text);
/* A decimal number from `minimum` to `maximum`. */
bool parse_count(const char *text, unsigned minimum, unsigned maximum, unsigned *count);
/* "SIZE" or "SIZE,KEPT". Without the second, `*kept` is 0. */
bool parse_rotation(const char *text, unsigned *megabytes, unsigned *kept);
