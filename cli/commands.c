// SPDX-License-Identifier: GPL-2.0-only
#include "cli/commands.h"

#include <string.h>

/* The first row is the command that runs when none is named. */
static const struct command commands[] = {
    {"",
     COMMAND_SCRIPT,
     cmd_script,
     {"[OPTION...] FILE | - | -e SCRIPT [ARG...]"},
     "Run a script that probes the kernel and reads its counters."},

    {"stat",
     COMMAND_STAT,
     cmd_stat,
     {"stat FUNCTION... [OPTION...] [-- COMMAND]"},
     "Measure cycles, instructions and IPC per function. FUNCTION is a name or a glob, or MODULE:NAME."},
    {"sample",
     COMMAND_SAMPLE,
     cmd_sample,
     {"sample [FUNCTION...] [OPTION...] [-- COMMAND]"},
     "Show where an event falls, by function and, inside FUNCTION, by line and instruction."},
    {"stall",
     COMMAND_STALL,
     cmd_stall,
     {"stall FUNCTION [OPTION...] [-- COMMAND]"},
     "Find the instruction at which a function stalls. A command is run once for each round of the search."},
    {"report", COMMAND_REPORT, cmd_report, {"report SAVED.json [--format FORMAT]"}, "Print a saved result."},
    {"diff",
     COMMAND_DIFF,
     cmd_diff,
     {"diff OLD.json NEW.json [--fail-above EVENT=N%]"},
     "Compare the mean cost of a call in two saved results."},
    {"events",
     COMMAND_EVENTS,
     cmd_events,
     {"events [PATTERN] [--encode] [--pmu NAME]"},
     "List what can be counted, or print its encoding."},
    {"doctor",
     COMMAND_DOCTOR,
     cmd_doctor,
     {"doctor [OPTION...]"},
     "Say what this machine lacks for tracing, and how to mend it."},
    {"vm",
     COMMAND_VM,
     cmd_vm,
     {"vm fetch [--debuginfo] GUEST...", "vm list", "vm run [OPTION...] -c CMD"},
     "Fetch or list the guests, or run a command in one."},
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
