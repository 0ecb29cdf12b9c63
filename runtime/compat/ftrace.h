// SPDX-License-Identifier: GPL-2.0-only
/* Linux 6.4 gave the direct calls for many functions the names of those for one, which it removed. */
#pragma once

#include <linux/ftrace.h>

#ifdef HAVE_FTRACE_DIRECT_MULTI
#define register_ftrace_direct(ops, address) register_ftrace_direct_multi(ops, address)
#define unregister_ftrace_direct(ops, address, frees_filter) unregister_ftrace_direct_multi(ops, address)
#endif
