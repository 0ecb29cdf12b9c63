// SPDX-License-Identifier: GPL-2.0-only
/*
 * The command lines of pmtap and pmtap-run. The rows of option_table.h drive parsing, --help, the manual
 * pages, completion and what pmtap passes on to pmtap-run.
 */
#pragma once

#include "base/error.h"
#include "base/vec.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

#define VM_DEFAULT_GUEST "arm64-6.12"
/* For a number whose 0 has a meaning. */
#define OPTION_NOT_GIVEN UINT_MAX

enum {
    EXIT_USAGE = 2,
    VM_DEFAULT_CPI = 2,
    VM_DEFAULT_TIMEOUT = 60, /* host seconds */
};

enum command_id {
#define COMMAND(name, ID, ...) COMMAND_##ID,
#include "options/command_table.h"
#undef COMMAND
};

/* Who takes an option. A `scope` is a set of these bits, and has each option that names one of them. */
enum {
    FOR_RUNNER = 1 << 0,    /* pmtap-run */
    FOR_ALL = 1 << 1,       /* every command of pmtap */
    FOR_TARGETING = 1 << 2, /* the commands that work on a kernel of the user's choice */
    FOR_TRACING = 1 << 3,   /* those that build a module and run it */
    FOR_MEASURING = 1 << 4, /* those whose result is what calls cost */
    FOR_PRINTING = 1 << 5,  /* those that print a result */
    FIRST_COMMAND_BIT = 1 << 6,
#define COMMAND(name, ID, ...) FOR_##ID = FIRST_COMMAND_BIT << COMMAND_##ID,
#include "options/command_table.h"
#undef COMMAND
    FOR_PMTAP = INT_MAX & ~FOR_RUNNER, /* any of its commands */
};

/* The member that each kind of row declares. */
#define OPTION_MEMBER_FLAG bool
#define OPTION_MEMBER_TALLY unsigned
#define OPTION_MEMBER_NUMBER unsigned
#define OPTION_MEMBER_TEXT const char *
#define OPTION_MEMBER_OPTIONAL_TEXT const char *
#define OPTION_MEMBER_LIST string_vec

/* What the user asked of a guest. */
struct vm_settings {
#define OPTION(...)
#define VM_OPTION(kind, member, ...) OPTION_MEMBER_##kind member;
#include "options/option_table.h"
#undef OPTION
#undef VM_OPTION
};

struct given_option {
    const struct option_row *row;
    const char *next_word; /* NULL at the end of the line */
};

/* Where an option is not given, a string is NULL, a list is empty, and a number is its row's `initial`. */
struct options {
    struct arena arena;
    string_vec operands; /* before "--", less the command's name */
    string_vec trailing; /* after "--": more script arguments, or COMMAND */
    VEC(struct given_option) given;
    struct vm_settings vm;
#define OPTION(kind, member, ...) OPTION_MEMBER_##kind member;
#define VM_OPTION(...)
#include "options/option_table.h"
#undef OPTION
#undef VM_OPTION
};

/*
 * `words` lacks the program's name, and ends with NULL. Both fail only for a mistake in the command line,
 * which calls for EXIT_USAGE. pmtap learns its command from the operands, so it parses with FOR_PMTAP and
 * then checks with the command's scope.
 */
MUST_CHECK struct error *options_parse(unsigned scope, char *const words[], struct options *options);
MUST_CHECK struct error *options_check_scope(const struct options *options, unsigned scope);
void options_free(struct options *options);

/* The word that followed the option where it was given with no "=VALUE", or NULL. */
const char *options_word_after(const struct options *options, const char *name);

/* Appends the words from which options_parse() makes these options again, as far as the scope has them. */
void options_unparse(struct arena *arena, const struct options *options, unsigned scope, string_vec *words);

void options_print_help(FILE *stream, unsigned scope);
/* The names that the help shows. */
void options_list(struct arena *arena, unsigned scope, string_vec *names);
/* The word that stands for the option's value, or NULL. `is_needed` may be NULL. */
const char *options_value_name(unsigned scope, const char *name, bool *is_needed);
