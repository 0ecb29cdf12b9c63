// SPDX-License-Identifier: GPL-2.0-only
#include "options/perf_options.h"

#include "options/rows.h"

#include <string.h>

#define COMMAND(name, ID, groups, ...) {#name, FOR_##ID | (groups)},

static const struct {
    const char *name;
    unsigned scope;
} commands[] = {
#include "options/command_table.h"
};

static const struct {
    const char *perf, *own;
} spellings[] = {
    {"-e", "--events"}, {"--event", "--events"}, {"-p", "-x"},       {"--pid", "-x"},
    {"-G", "--cgroup"}, {"-F", "--hz"},          {"-g", "--stacks"},
};

static unsigned scope_of(const char *command)
{
    for (size_t i = COMMAND_SCRIPT + 1; command && i < COUNT_OF(commands); i++)
        if (strcmp(commands[i].name, command) == 0)
            return commands[i].scope;
    return 0;
}

const char *perf_option_name(const char *command, const char *typed, const char *value)
{
    const bool is_pass = strcmp(typed, "-p") == 0 && (!value || parse_count(value, 0, 5, &(unsigned){0}));
    for (size_t i = 0; !is_pass && i < COUNT_OF(spellings); i++)
        if (strcmp(spellings[i].perf, typed) == 0 && option_named(scope_of(command), spellings[i].own))
            return spellings[i].own;
    return typed;
}
