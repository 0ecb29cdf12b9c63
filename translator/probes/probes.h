// SPDX-License-Identifier: GPL-2.0-only
/* From a probe point to the sites where it fires. Aliases are expanded before a point comes here. */
#pragma once

#include "abi/tables.h"
#include "base/spelling.h"
#include "debuginfo/program_tables.h"
#include "diag/diag.h"
#include "events/events.h"
#include "syntax/tree.h"
#include "target/function_exits.h"

/* What a handler may do depends on where it runs. These are bits, as one handler may run in several. */
enum place {
    PLACE_NEVER = 0, /* the handler is checked and never runs */
    PLACE_BEGIN = 1 << 0,
    PLACE_END = 1 << 1,
    PLACE_ERROR = 1 << 2,
    PLACE_TIMER = 1 << 3,
    PLACE_TICK = 1 << 4,
    PLACE_ENTRY = 1 << 5,
    PLACE_RETURN = 1 << 6,
    PLACE_INSIDE = 1 << 7, /* a statement, or an inlined copy of a function */
    PLACE_TRACEPOINT = 1 << 8,
    PLACE_PROCFS = 1 << 9,
    PLACE_SAMPLE = 1 << 10,
    PLACE_HOOK = 1 << 14, /* netfilter's, a watchpoint, or a task's begin or end */
    PLACES_ALONE = PLACE_BEGIN | PLACE_END | PLACE_ERROR,    /* no other probe fires meanwhile */
    PLACES_COLD = PLACES_ALONE | PLACE_TIMER | PLACE_PROCFS, /* on one CPU at a time */
};

/* A local that the site's handlers start with. */
struct site_local {
    const char *name;
    const struct node *value; /* a use of one of the library's macros, not yet expanded */
    bool is_argument;
    const char *store; /* a call that passes the local's value on to the kernel, or NULL */
};

/* A place in the kernel's code: a function's entry or return, a statement, or an inlined copy. */
struct function_site {
    const char *symbol; /* see struct pt_function_site */
    uint32_t offset, max_active;
    /* A function's copies and parts have one origin, and one row. NULL for one that was named in full. */
    const struct kernel_symbol *origin;
    const char *source_name;
    bool is_part;
    bool is_vetted; /* see PT_SITE_IS_VETTED */
    int64_t from_anchor;
    uint32_t rank, namesakes;     /* see symbol_rank */
    uint32_t inlined_copies;      /* of the function, which this site does not see */
    const struct site_code *code; /* inside a function; see probes/variables.h */
    const struct formula *guard;  /* the handler runs only where this is not 0 */
};

/* A place in a program or a library. */
struct process_site {
    struct pt_process_site place;
    const struct process_file *file; /* see probes/process.h */
    const char *symbol;              /* of its function; NULL at a mark */
    const char *no_return;           /* why its return cannot be probed, worded to follow its name; or NULL */
    const struct site_code *code;    /* at a statement or an inlined copy */
    uint64_t size;                   /* of its function, or 0 */
    uint32_t skipped;                /* bytes of its function before it, which change no argument */
    /* A function's clones, versions and an IFUNC's choices have one `origin`, and `joins` its row. */
    const char *origin;
    bool joins;
    uint32_t inlined_copies; /* of the function, which this site does not see */
    const char *arguments;   /* of a mark, as its note has them */
    const char *provider;    /* of a mark */
    bool is_stub;            /* in a linkage table, so it has its function's name and none of its variables */
};

struct timer_site {
    uint64_t interval, randomize;
    bool in_jiffies;
};

struct tracepoint_site {
    const char *name, *system;
    uint32_t argument_count; /* 0 until its frame is read */
};

struct procfs_site {
    const char *path;
    uint32_t mode, buffer_size;
    bool is_write;
};

struct perf_site {
    struct event_spec event;
    const char *counter_name; /* of perf.*.counter("name"), which never fires; NULL for a sampler */
    uint64_t sample_rate;
    bool rate_is_frequency, event_is_default;
};

struct site {
    const char *point; /* as pp() and -l give it */
    enum place place;
    /* Sites with the same identity are one attachment in the kernel, whether at entry or at return. */
    const char *identity;
    /* Sites of one probe share a compiled handler if they agree on this, and on the $variables it uses. */
    const char *variant;
    bool from_wildcard;

    /* What a handler may ask of any site. Each is NULL or empty where it has no meaning. */
    const char *function, *module;
    const struct site_frame *frame; /* see probes/variables.h */
    const char *variable_list;      /* for -L */
    VEC(struct site_local) locals;
    const char *test; /* script text: the handler runs only where it is not 0 */
    bool goes_first;  /* its handlers run before the others of its attachment */

    enum pt_family family; /* says which of these it has */
    union {
        int64_t sequence; /* begin, end and error */
        struct timer_site timer;
        struct function_site text;
        uint32_t syscall; /* its row in abi/syscall_table.h */
        struct tracepoint_site tracepoint;
        struct procfs_site procfs;
        struct pt_netfilter_site netfilter;
        struct pt_watchpoint_site watchpoint;
        struct perf_site perf;
        struct process_site process;
    };
};

/* All zero for a site of another family. */
const struct function_site *site_text(const struct site *site);

typedef VEC(struct site *) site_vec;

/* Why a point gave no site. It becomes an error unless the point is optional. */
struct probe_miss {
    enum diag_tag tag;
    struct span span;
    const char *message, *fix;
};

/* What only a disassembler can tell, as analysis/arguments.h and analysis/programs do. */
struct code_reader {
    bool (*find_read)(void *context, const char *module, const char *function, uint32_t *registers);
    void *context;
    bool (*find_choices)(struct arena *arena, const struct program_image *image,
                         const struct program_function *chooser, address_vec *choices);
    bool (*loops_to_entry)(const struct program_image *image, const struct program_function *function);
    uint32_t (*misread_size)(const struct program_image *image, const struct program_function *function);
    void (*find_exits)(struct arena *arena, const struct program_image *image,
                       struct function_exits *const *functions, size_t count);
};

struct probe_resolver {
    struct arena *arena;
    struct diagnostics *diags;
    struct target *target;
    bool verbose, listing;
    const char *command;   /* the program of -c, or of -x; may be NULL */
    bool probes_all_tasks; /* even if there is one */
    bool needs_calls;      /* the handler of the point in hand measures, or reads arguments by number */
    bool measures_calls;   /* and so needs their returns */
    bool reads_variables;  /* by name or by number */
    bool searched_widely;  /* it went through all functions, or all events */
    struct error *failure; /* of the system, not of the script; the first one stands */
    struct probe_miss miss;
    struct debuginfo *debuginfo;
    struct code_reader code_reader;
    struct table symbol_indexes, tracepoint_lists, process_files;
    site_vec procfs_sites;
    program_tables_vec programs; /* become pt_script.programs */
};

/*
 * Appends the point's sites. Returns false if it has the form of no built-in point; otherwise, where there
 * are no sites, `resolver->miss` says why.
 */
bool probes_resolve(struct probe_resolver *resolver, const struct probe_point *point, site_vec *sites);
/* Sets `resolver->miss` for a point that is neither built in nor an alias. `speller` has seen the aliases. */
void probes_explain_unknown(struct probe_resolver *resolver, const struct probe_point *point,
                            struct speller *speller);

/* The names of the first `count` components, joined by dots, without their arguments. */
const char *point_path(struct arena *arena, const struct probe_point *point, size_t count);
/* The whole point as a script would write it. */
const char *point_text(struct arena *arena, const struct probe_point *point);
bool point_has_wildcard(const struct probe_point *point);
/* In a pattern "*" stays within one component, and "**" does not. */
bool point_path_matches(const char *pattern, const char *path);
