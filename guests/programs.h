// SPDX-License-Identifier: GPL-2.0-only
/* The programs that run in a guest, built statically for it from the sources that come with pmtap. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

enum guest_program {
    PROGRAM_AGENT,
    PROGRAM_RUNNER,
};

/* `data` holds the sources. The path changes whenever the program does. */
MUST_CHECK struct error *program_build(struct arena *arena, const char *data, const char *arch,
                                       enum guest_program which, const char **path);
