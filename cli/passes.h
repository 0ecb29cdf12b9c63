// SPDX-License-Identifier: GPL-2.0-only
/* The way from a script's text to a running module, for every command that has a script. */
#pragma once

#include "cli/machine.h"

struct script_text {
    const char *name; /* for diagnostics */
    const char *text;
    size_t length;
    string_vec arguments;      /* $1, $2, ... */
    const string_vec *command; /* to run while tracing, without a shell; or NULL */
    struct capture *capture;   /* see capture.h; NULL for a user's script */
    bool only_target;          /* the runtime selects only the target's tasks */
    bool hands_sites;          /* it only measures functions, so stat's one module can run it */
    bool is_generated;         /* see struct source */
    bool is_point_list;        /* the text of -l or -L */
};

/*
 * Runs the passes up to options->last_pass, prints what that one makes and any failure, and returns the exit
 * status. `machine` may be NULL: one is then opened if a pass needs it.
 */
int passes_run(const struct options *options, const struct script_text *script, struct machine *machine);
