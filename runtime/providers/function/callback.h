// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "compat/ftrace.h"

#ifdef PT_HAS_CALLBACK

/* Null unless sites are attached by the callback. */
const struct ftrace_ops *pt_callback_ops(void);

#else

static inline const struct ftrace_ops *pt_callback_ops(void)
{
    return NULL;
}

#endif
