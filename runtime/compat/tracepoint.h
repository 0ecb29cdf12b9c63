// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include <linux/tracepoint.h>

/* Linux 6.16 has DECLARE_TRACE add "_tp" to the name, and gives its old meaning to this macro. */
#ifndef HAVE_DECLARE_TRACE_EVENT
#define DECLARE_TRACE_EVENT(name, proto, args) DECLARE_TRACE(name, PARAMS(proto), PARAMS(args))
#endif
