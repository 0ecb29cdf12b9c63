// SPDX-License-Identifier: GPL-2.0-only
/* The commands of options/command_table.h, and the entry point of each, which returns the exit status. */
#pragma once

#include "cli/usage.h"

struct command {
    const char *name;
    unsigned scope; /* the options that it takes */
    int (*run)(const struct options *options);
    const char *summary;
    const char *forms[3];
};

/* Visits every command, starting from NULL. The first runs a script, and its name is never typed. */
const struct command *command_next(const struct command *previous);
const struct command *command_named(const char *name);

#define COMMAND(name, ...) int cmd_##name(const struct options *options);
#include "options/command_table.h"
#undef COMMAND
