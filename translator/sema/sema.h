// SPDX-License-Identifier: GPL-2.0-only
/* From a parsed script and the library to a checked program. */
#pragma once

#include "sema/program.h"
#include "syntax/syntax.h"

enum sema_goal {
    GOAL_PROGRAM,
    GOAL_POINTS,    /* -l: only program.steps is complete */
    GOAL_VARIABLES, /* -L: and the types of the handlers' locals */
};

typedef VEC(struct script *) script_vec;

/* Makes an object file whose DWARF has all the types of some #include lines. It may be left zeroed. */
struct header_compiler {
    struct error *(*compile)(void *context, bool of_kernel, const char *includes, const char **path);
    void *context;
};

struct sema_input {
    enum sema_goal goal;
    struct script *script;
    source_vec shipped; /* pmtap's own library: a file is parsed when one of its names is looked for */
    script_vec library; /* the user's */
    struct syntax_context *syntax; /* has the library's macros */
    const char *lacks;             /* the text of tapsets/lacks.txt */
    struct target *target;
    struct debuginfo *debuginfo; /* the program refers to it */
    struct code_reader code_reader;
    struct header_compiler header_compiler;
    string_vec defines;   /* -D */
    string_vec globals;   /* -G */
    const char *events;   /* for measure(), as --events lists them; NULL for the default */
    string_vec excluded;  /* from a graph: NAME or MODULE:NAME, with wildcards */
    string_vec described; /* -d */
    unsigned max_probes, graph_depth;
    bool unoptimized;    /* -u */
    bool times_handlers; /* -t */
    bool skip_bad_variables, suppress_errors;
    bool names_callers;              /* for --by caller */
    bool describes_calls;            /* for --slowest */
    bool is_guru, lifts_time_limits; /* -g and --suppress-time-limits */
    bool only_target, all_tasks;
    const char *command; /* see struct probe_resolver */
    bool verbose;
};

/* `*program` is NULL if the script has errors, which are in `diags`. */
MUST_CHECK struct error *sema_check(struct arena *arena, struct diagnostics *diags,
                                    const struct sema_input *input, struct program **program);
