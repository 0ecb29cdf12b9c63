// SPDX-License-Identifier: GPL-2.0-only
/*
 * pmtap's commands. Whoever needs them defines COMMAND, and includes this.
 *
 *     COMMAND(name, ID, groups of options, summary, forms...)
 *
 * The function cmd_name() runs it. It takes the options of option_table.h that name FOR_ID, FOR_ALL or one of
 * its groups. The first row is the command that runs when none is named.
 */
/* clang-format off */
COMMAND(script, SCRIPT, FOR_TARGETING | FOR_TRACING | FOR_MEASURING | FOR_PRINTING,
        "Run a script that probes the kernel and reads its counters.",
        "[OPTION...] FILE | - | -e SCRIPT [ARG...]")
COMMAND(stat, STAT, FOR_TARGETING | FOR_TRACING | FOR_MEASURING | FOR_PRINTING,
        "Measure cycles, instructions and IPC per function. FUNCTION is a name or a glob, or MODULE:NAME.",
        "stat FUNCTION... [OPTION...] [-- COMMAND]", "stat -p4 [-m NAME] [OPTION...]")
COMMAND(graph, GRAPH, FOR_TARGETING | FOR_TRACING | FOR_MEASURING | FOR_PRINTING | FOR_STAT,
        "Measure everything that runs under one function, and show it as a tree.",
        "graph FUNCTION [OPTION...] [-- COMMAND]")
COMMAND(top, TOP, FOR_TARGETING | FOR_TRACING | FOR_MEASURING | FOR_PRINTING | FOR_STAT,
        "Show a live table of what functions cost, or with no FUNCTION the system calls.",
        "top [FUNCTION...] [OPTION...] [-- COMMAND]")
COMMAND(sample, SAMPLE, FOR_TARGETING | FOR_TRACING | FOR_PRINTING,
        "Show where an event falls, by function and, inside FUNCTION, by line and instruction.",
        "sample [FUNCTION...] [OPTION...] [-- COMMAND]")
COMMAND(stall, STALL, FOR_TARGETING | FOR_TRACING | FOR_PRINTING,
        "Find the instruction at which a function stalls. A command is run once for each round of the search.",
        "stall FUNCTION [OPTION...] [-- COMMAND]")
COMMAND(report, REPORT, FOR_PRINTING,
        "Print a saved result.",
        "report SAVED.json [--format FORMAT]")
COMMAND(diff, DIFF, FOR_PRINTING,
        "Compare the calls and their costs in two saved results, and say which functions explain a change.",
        "diff OLD.json NEW.json [--fail-above EVENT=N%]")
COMMAND(events, EVENTS, FOR_TARGETING,
        "List what can be counted, or print its encoding.",
        "events [PATTERN] [--encode] [--pmu NAME]")
COMMAND(doctor, DOCTOR, 0,
        "Say what this machine lacks for tracing, and how to mend it.",
        "doctor [OPTION...]")
COMMAND(selftest, SELFTEST, FOR_TARGETING,
        "Measure functions of known length, and print what is true against what was measured.",
        "selftest [OPTION...]")
COMMAND(vm, VM, FOR_TARGETING,
        "Fetch or list the guests, or run a command in one.",
        "vm fetch [--debuginfo] GUEST...", "vm list", "vm run [OPTION...] -c CMD")
/* clang-format on */
