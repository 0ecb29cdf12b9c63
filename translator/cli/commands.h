// SPDX-License-Identifier: GPL-2.0-only
/* The entry point of each command, which main.c lists. Each returns the exit status. */
#pragma once

#include "cli/options.h"

int cmd_script(const struct options *options);
int cmd_stat(const struct options *options);
int cmd_report(const struct options *options);
int cmd_diff(const struct options *options);
int cmd_events(const struct options *options);
int cmd_vm(const struct options *options);
