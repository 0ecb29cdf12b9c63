// SPDX-License-Identifier: GPL-2.0-only
/* The command line. One table in options.c drives parsing, --help, the manual pages and completion. */
#pragma once

#include "base/error.h"
#include "options/vm_settings.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum {
    EXIT_USAGE = 2
};

/* Bits, so that an option can name the commands that take it. */
enum command_id {
    COMMAND_SCRIPT = 1 << 0,
    COMMAND_STAT = 1 << 1,
    COMMAND_REPORT = 1 << 2,
    COMMAND_DIFF = 1 << 3,
    COMMAND_EVENTS = 1 << 4,
    COMMAND_VM = 1 << 5,
    COMMAND_DOCTOR = 1 << 6,
    COMMAND_SAMPLE = 1 << 7,
    COMMAND_STALL = 1 << 8,
};

/* A string is NULL, a list empty and a number 0 when its option is not given, unless a default is stated. */
struct options {
    struct arena arena;
    string_vec operands; /* before "--", less the command's name */
    string_vec trailing; /* after "--": more script arguments, or COMMAND */

    const char *script;      /* -e */
    const char *example;     /* --example */
    const char *list;        /* -l */
    const char *list_vars;   /* -L */
    string_vec include_dirs; /* -I */
    string_vec defines;      /* -D, each NAME or NAME=VALUE */
    string_vec globals;      /* -G, each NAME=VALUE */
    unsigned last_pass;      /* -p; default 5 */
    unsigned max_probes;     /* default 5000 */
    bool unoptimized;        /* -u */
    bool no_warnings;        /* -w */
    bool guru;               /* -g */
    bool no_dwarf, skip_bad_variables, suppress_errors;

    const char *command; /* -c */
    unsigned pid;        /* -x */
    bool all_tasks;      /* -a */
    const char *seconds; /* -T, as written: a positive decimal number */
    unsigned buffer_mb;  /* -s */
    const char *events;  /* the list as written */
    unsigned log_calls, slowest;
    unsigned period, hz;
    bool stacks, memory, branches;
    bool as_caller;
    bool raw, with_interrupts, with_tracers;
    const char *attach;

    const char *output; /* -o */
    const char *format; /* the name of a format */
    const char *save;
    bool tree, large;
    string_vec fail_above; /* each EVENT=N% */
    bool encode;
    const char *pmu;

    const char *kernel;      /* -r */
    const char *module_name; /* -m */
    bool keep;               /* -k */
    const char *sign_key, *sign_cert;

    struct vm_settings vm;
    bool debuginfo;

    unsigned verbosity; /* how many times -v was given */
    bool help, version;
    uint64_t given; /* a bit for each row of the table */
};

/* Both fail only for a mistake in the command line, which calls for EXIT_USAGE. */
MUST_CHECK struct error *options_parse(int argc, char *const argv[], struct options *options);
MUST_CHECK struct error *options_check(const struct options *options, enum command_id command);
void options_free(struct options *options);

void options_print_help(FILE *stream, enum command_id command);
/* The names that the command's help shows. */
void options_list(struct arena *arena, enum command_id command, string_vec *names);
/* The word that stands for the option's value, or NULL. `is_needed` may be NULL. */
const char *options_value_name(const char *option, bool *is_needed);
/* Prints and frees the error, and returns EXIT_USAGE. */
int usage_report(struct error *error);
