// SPDX-License-Identifier: GPL-2.0-only
/* Pass 5: runs a module on the machine, and presents what it sends. */
#pragma once

#include "cli/capture.h"
#include "cli/machine.h"

struct launch_request {
    const char *module;
    const char *sites;         /* a file for the module to take, or NULL */
    const string_vec *command; /* the argument vector after "--", or NULL */
    struct capture *capture;   /* may be NULL */
};

/* Returns the exit status. */
int launch(struct machine *machine, const struct launch_request *request);
