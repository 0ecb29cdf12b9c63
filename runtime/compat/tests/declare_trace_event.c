// SPDX-License-Identifier: GPL-2.0-only
#include <linux/tracepoint.h>

DECLARE_TRACE_EVENT(test, TP_PROTO(long unused), TP_ARGS(unused));
