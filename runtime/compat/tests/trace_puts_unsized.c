// SPDX-License-Identifier: GPL-2.0-only
#include <linux/kernel.h>

int (*const puts_line)(unsigned long address, const char *text) = __trace_puts;
