// SPDX-License-Identifier: GPL-2.0-only
#include <linux/kernel.h>

int (*const test)(unsigned long address, const char *text) = __trace_puts;
