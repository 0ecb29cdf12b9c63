// SPDX-License-Identifier: GPL-2.0-only
/* Linux 6.4 gave the direct calls for many functions the names of those for one, which it removed. */
#pragma once

#include <linux/ftrace.h>
#include <linux/version.h>

#ifdef HAVE_FTRACE_DIRECT_MULTI
#define register_ftrace_direct(ops, address) register_ftrace_direct_multi(ops, address)
#define unregister_ftrace_direct(ops, address, frees_filter) unregister_ftrace_direct_multi(ops, address)
#endif

/*
 * Until Linux 6.8, each direct call beyond 8,192 on the machine made ftrace copy its table, and leak the old
 * one's 32 KB. Nothing in the headers tells of the mend.
 */
#define PT_HAS_FEW_DIRECT_CALLS (LINUX_VERSION_CODE < KERNEL_VERSION(6, 8, 0))
#define PT_FEW_DIRECT_CALLS 8000

/* Where a graph cannot use direct calls, but ftrace's callbacks can replace a return address. */
#if defined(CONFIG_DYNAMIC_FTRACE_WITH_REGS) && LINUX_VERSION_CODE >= KERNEL_VERSION(5, 18, 0) && \
    (!defined(CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS) || PT_HAS_FEW_DIRECT_CALLS)
#define PT_HAS_CALLBACK
#endif
