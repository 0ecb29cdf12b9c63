/* SPDX-License-Identifier: GPL-2.0-only */
/* What follows from several compile tests. Every file of the runtime starts with this, assembly too. */

/* Linux 5.16 lets ftrace call one trampoline directly from many functions. */
#if defined(CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS) && \
    (defined(HAVE_FTRACE_DIRECT_MULTI) || defined(HAVE_FTRACE_DIRECT_OPS))
#define PT_HAS_WRAPPER 1
#endif
