// SPDX-License-Identifier: GPL-2.0-only
/* The files of the script library: those in the tapset folder, and in the folders of -I. */
#pragma once

#include "base/error.h"
#include "base/vec.h"
#include "diag/source.h"

struct library_search {
    string_vec include_dirs;
    const char *arch;    /* NULL while no target is known */
    const char *release; /* the same */
    const char *script;  /* is left out: with -I ., it is among the files */
};

/* Reads those with that ending into an empty list. */
MUST_CHECK struct error *library_files_read(struct arena *arena, const struct library_search *search,
                                            const char *ending, source_vec *sources);
