// SPDX-License-Identifier: GPL-2.0-only
/* The options of SystemTap's that pmtap refuses. */
#pragma once

#include <stddef.h>

/* Why pmtap lacks the option whose name is the first `length` bytes; NULL if it is none of SystemTap's. */
const char *stap_option_reason(const char *name, size_t length);
