// SPDX-License-Identifier: GPL-2.0-only
#include "cli/commands.h"

#include <string.h>

#define COMMAND(name, ID, groups, summary, ...) \
    {#name, FOR_ALL | FOR_##ID | (groups), cmd_##name, summary, {__VA_ARGS__}},

static const struct command commands[] = {
#include "options/command_table.h"
};

const struct command *command_next(const struct command *previous)
{
    const struct command *next = previous ? previous + 1 : commands;
    return next < commands + COUNT_OF(commands) ? next : NULL;
}

const struct command *command_named(const char *name)
{
    for (size_t i = 1; i < COUNT_OF(commands); i++) {
        if (strcmp(name, commands[i].name) == 0)
            return &commands[i];
    }
    return NULL;
}
