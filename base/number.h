// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Decimal, octal or hexadecimal, up to 2^64 - 1, which wraps. A sign may come first. */
bool number_parse(const char *text, int64_t *value);
