// SPDX-License-Identifier: GPL-2.0-only
/* Pass 5: runs a module on the machine, and presents what it sends. */
#pragma once

#include "cli/capture.h"
#include "cli/machine.h"

/* `command` is the argument vector after "--". It and `capture` may be NULL. Returns the exit status. */
int launch(struct machine *machine, const char *module, const string_vec *command, struct capture *capture);
