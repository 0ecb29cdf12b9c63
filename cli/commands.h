// SPDX-License-Identifier: GPL-2.0-only
/* The entry point of each command, which commands.c lists. Each returns the exit status. */
#pragma once

#include "options/options.h"

struct command {
    const char *name;
    enum command_id id;
    int (*run)(const struct options *options);
    const char *forms[3];
    const char *summary;
};

/* Visits every command, starting from NULL. The first has no name, and runs a script. */
const struct command *command_next(const struct command *previous);
const struct command *command_named(const char *name);

int cmd_script(const struct options *options);
int cmd_stat(const struct options *options);
int cmd_sample(const struct options *options);
int cmd_stall(const struct options *options);
int cmd_report(const struct options *options);
int cmd_diff(const struct options *options);
int cmd_events(const struct options *options);
int cmd_doctor(const struct options *options);
int cmd_vm(const struct options *options);
