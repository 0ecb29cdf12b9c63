// SPDX-License-Identifier: GPL-2.0-only
/* The commands that kbuild ran, taken from its .cmd files so that they can be run again without make. */
#pragma once

#include "base/error.h"
#include "base/vec.h"

struct saved_command {
    const char *product; /* as kbuild named it */
    string_vec words;
    string_vec objtool; /* what then ran on the product; empty if nothing did */
};

/* Reads the command for `file`, which is relative to `folder`. */
MUST_CHECK struct error *saved_command_read(struct arena *arena, const char *folder, const char *file,
                                            struct saved_command *command);
