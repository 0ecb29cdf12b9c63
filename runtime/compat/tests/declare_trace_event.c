// SPDX-License-Identifier: GPL-2.0-only
#include <linux/tracepoint.h>

#ifndef DECLARE_TRACE_EVENT
#error absent
#endif
