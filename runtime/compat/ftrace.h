// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <linux/ftrace.h>
#include <linux/version.h>

/* Linux 6.4 gave the direct calls for many functions the names of those for one, which it removed. */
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
    (!defined(PT_HAS_WRAPPER) || PT_HAS_FEW_DIRECT_CALLS)
#define PT_HAS_CALLBACK
#endif

/* Linux 5.11, "ftrace: Have the callbacks receive a struct ftrace_regs instead of pt_regs". */
#ifndef HAVE_FTRACE_REGS
#define ftrace_regs pt_regs
#endif

/* Linux 5.18, "ftrace: Add ftrace_set_filter_ips function". Until then a function's address had to be that
 * of its call of ftrace, which on arm64 is its second or third instruction. */
#if defined(CONFIG_DYNAMIC_FTRACE) && !defined(HAVE_FTRACE_FILTER_IPS)
static inline int ftrace_set_filter_ips(struct ftrace_ops *ops, unsigned long *addresses, unsigned int count,
                                        int removes, int resets)
{
    int error = 0;

    for (unsigned int i = 0; !error && i < count; i++) {
        error = -EINVAL;
        for (unsigned int offset = 0; error == -EINVAL && offset <= 8; offset += 4)
            error = ftrace_set_filter_ip(ops, addresses[i] + offset, removes, resets && !i);
    }
    return error;
}
#endif

/* Linux 6.2, "ftrace: Export ftrace_free_filter() to modules". Emptying a filter frees it too. */
#if defined(CONFIG_DYNAMIC_FTRACE) && !defined(HAVE_FTRACE_FREE_FILTER)
#define ftrace_free_filter(ops) ftrace_set_filter(ops, NULL, 0, true)
#endif
