// SPDX-License-Identifier: GPL-2.0-only
/* Newer kernels measure the text themselves. Their macro would make each load log a warning for developers.
 */
#pragma once

#include <linux/kernel.h>

#ifdef HAVE_TRACE_PUTS_UNSIZED
#define pt_trace_puts(text) __trace_puts(_THIS_IP_, text)
#else
#define pt_trace_puts(text) __trace_puts(_THIS_IP_, text, strlen(text))
#endif
