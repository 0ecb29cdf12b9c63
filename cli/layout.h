// SPDX-License-Identifier: GPL-2.0-only
/* Where pmtap's own files are, whether it is installed or runs from its build folder. */
#pragma once

#include "base/arena.h"

struct layout {
    const char *data; /* holds runtime/, tapsets/, and the sources that are built for a guest */
    const char *runtime;
    const char *tapsets;
    const char *runner; /* this machine's pmtap-run */
};

/* The paths are absolute. */
struct layout layout_find(struct arena *arena);
