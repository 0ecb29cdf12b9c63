// SPDX-License-Identifier: GPL-2.0-only
/* Pass 5: runs a module on the machine, and presents what it sends. */
#pragma once

#include "cli/machine.h"

/* `command` is the argument vector after "--", or NULL. Returns the exit status. */
int launch(struct machine *machine, const char *module, const string_vec *command);
