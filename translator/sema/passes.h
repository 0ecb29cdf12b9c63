// SPDX-License-Identifier: GPL-2.0-only
/* What the passes of sema share. sema.c has their order. */
#pragma once

#include "sema/sema.h"

enum {
    MAX_ARRAY_ROWS = 1 << 26,
    MAX_EXPANSION_WORK = 4000000, /* nodes copied and sites found */
    EXPANSION_WORK_PER_POINT = 20,
    EXPANSION_WORK_PER_MISS = 200,
    EXPANSION_WORK_PER_WIDE_SEARCH = 4000,
};

#define GURU_ADVICE "add -g if you trust the script: a mistake in it can then crash the machine"

/* A file: the script, or one of the library. */
struct unit {
    size_t rank; /* its place among the files, of which the script is the last */
    struct script *script;
    bool is_used;
    bool is_ours; /* written by the translator, so no limit on the script applies */
};

/* A global or a function, in the list of those with its name. */
struct definition {
    struct unit *unit;
    bool is_private;
    struct variable *global;
    struct function_decl *function;
    struct routine *routine; /* once the function is used */
    routine_vec copies;      /* one for each site, if it has $variables */
    bool has_variables;      /* see function_has_variables */
    size_t order, visit;
    struct definition *next;
};

struct alias {
    struct unit *unit;
    struct probe_decl *decl;
    const struct probe_point *name;
    const char *path;
    struct alias *same_path;
    bool is_expanding;
};

struct library {
    struct table globals, functions; /* of struct definition */
    struct table alias_paths;
    VEC(struct alias *) aliases; /* complete only after library_read_all */
    struct table outlined;       /* of the shipped files that may define each name */
    struct unit *shipped;        /* one for each of input->shipped */
    VEC(struct unit *) used;     /* in the order in which they came to be */
    size_t definition_count, unit_count;
};

/* The aliases that a probe went through to reach a point, innermost first. */
struct derivation {
    const struct probe_decl *alias; /* NULL at the probe itself */
    struct derivation *outer;
    VEC(struct handler_variant {
        const char *variant;
        struct handler *handler;
    }) handlers;
};

struct sema {
    struct arena *arena;
    struct diagnostics *diags;
    const struct sema_input *input;
    struct program *program;
    struct library library;
    struct probe_resolver resolver;

    size_t units_expanded, routines_named, routines_typed; /* how far each list has been worked through */
    struct table identities;                               /* of the sites so far */
    struct table header_faults; /* for each list of headers that @cast has compiled: why it failed, or "" */
    size_t expansion_work, visit;
    VEC(struct assignments *) assignments; /* see autocast.c */
    unsigned inquiry_depth, store_count;
    bool is_too_large, knows_variable_users;
    uint32_t map_entries;
    bool paths_are_default, overload_is_default;
    bool interruptible_is_default;
};

/* limits.c: the -D values. */
void limits_read(struct sema *sema);
void limits_finish(struct sema *sema);

/* library.c: what the script and the library define, and who can see it. */
void library_index(struct sema *sema);
void library_use(struct sema *sema, struct unit *unit);
/* The list of that name in library.globals or library.functions, the latest first; or NULL. */
struct definition *library_find(struct sema *sema, const struct table *definitions, const char *name);
/* The same for aliases. */
struct alias *library_aliases(struct sema *sema, const char *path);
void library_read_all(struct sema *sema);
/* Only the files that may have an alias which the pattern matches. */
void library_read_matching(struct sema *sema, const char *pattern);
/* The global that code at `from` means by the name, or NULL. Finding it counts as using its file. */
struct variable *library_global(struct sema *sema, const char *name, struct span from, bool in_function);
/* Whether the name is a global of the script, and of no library file that code at `from` can see. */
bool only_script_declares(struct sema *sema, const char *name, struct span from);
typedef VEC(struct definition *) definition_vec;
/* Appends the functions of that name which `from` can call, in order of priority, to a vector on the heap. */
void library_functions(struct sema *sema, const char *name, struct span from, definition_vec *found);
void library_offer(struct sema *sema, const struct table *definitions, struct span from,
                   struct speller *speller);

/* outline.c: every name that a shipped file defines, an alias by its first word; and some other words. */
string_vec outline_names(struct arena *arena, const struct source *source);

/* lacks.c: why pmtap lacks this "function" or "probe" of SystemTap's; NULL if it is none of those. */
const char *lacks_reason(struct sema *sema, const char *kind, const char *name);

/* points.c: expands the probes of a file through aliases to steps. */
void points_expand(struct sema *sema, const struct unit *unit);

/* handlers.c: the code that a step runs. */
struct routine *routine_new(struct sema *sema, enum routine_kind kind, struct node *body);
struct handler *handler_for(struct sema *sema, const struct probe_decl *probe, struct derivation *derivation,
                            const struct site *site);
/* False, after an error, once wildcards and aliases have multiplied the script past its limit. */
bool expansion_spend(struct sema *sema, struct span span, size_t work);

/* site_locals.c: the statements that give a handler those of the site's locals which it uses, and their tree.
 */
const char *site_locals_wanted(struct sema *sema, const struct probe_decl *probe,
                               const struct derivation *derivation, const struct site *site);
/* In guru mode, those that pass on to the kernel what the handler has assigned to such locals. */
const char *site_locals_stored(struct sema *sema, const struct probe_decl *probe, const struct site *site);
const struct node *site_locals_parse(struct sema *sema, const char *code);

/* prune.c: drops those of the first statements that only assign a local which nothing later needs. */
void prune_prologues(struct sema *sema, struct node *body, size_t prologue_length);
/* Drops the assignments of what cannot be read to a local that is never read. */
void prune_unreadable(struct sema *sema, struct node *body);
/* Whether the statement, before it is lowered, only computes a value and throws it away. */
bool prune_is_idle(struct sema *sema, const struct node *statement);
/* Drops the calls of C that is marked as pure, where nothing uses their values. */
void prune_pure_calls(struct sema *sema, struct node *body);
/* specialise.c: settles, in a tree of its own, what depends on the site. A function has no `probe`. */
struct node *specialise(struct sema *sema, struct node *body, const struct probe_decl *probe,
                        const struct site *site);

/* variants.c: text that is the same for the sites that can share the handler. */
const char *variant_of(struct sema *sema, const struct probe_decl *probe, const struct derivation *derivation,
                       const struct site *site);
/* Whether one of the user's functions has a $variable, or calls another that has. */
bool function_has_variables(struct sema *sema, const struct definition *definition);
enum handler_need {
    NEEDS_CALLS = 1, /* it may call measure() or read an argument by number, which only a real call allows */
    NEEDS_VARIABLES = 2,
    NEEDS_RETURNS = 4, /* it may measure, which takes a probe at the call's return */
};
unsigned handler_needs(struct sema *sema, const struct probe_decl *probe,
                       const struct derivation *derivation);
/* objects.c: says why a value from the kernel cannot be read. */
void refusal_report(struct sema *sema, const struct node *refused);

/* names.c and calls.c: what each name means, and what each routine uses. */
void names_resolve(struct sema *sema, struct routine *routine);
struct variable *routine_add_local(struct sema *sema, struct routine *routine, const char *name,
                                   struct span span);
/* Makes the function part of the program, once. */
struct routine *function_use(struct sema *sema, struct definition *definition);
/* Sets `node->call`. False after an error. */
bool call_bind(struct sema *sema, struct routine *caller, struct node *node);
/* Gives a statistic the histogram that the call asks for. */
void histogram_declare(struct sema *sema, struct variable *statistic, const struct node *call);

/* types.c: of the routines that have none yet. */
void types_infer(struct sema *sema);
/* Gives the slot this type unless it has one. Returns the type that it ends up with. */
enum value_type type_suggest(struct type_slot *slot, enum value_type type);

/* formats.c: fills in the call's format and values. printf's come before types are known, the others after.
 */
void format_read(struct sema *sema, struct node *call);
void format_make(struct sema *sema, struct node *call);

/* embedded.c: embedded C, and what else needs -g. */
void embedded_check_script(struct sema *sema);
/* Whether the code there may change the kernel: with -g, or in a file from -I. */
bool guru_allows(const struct sema *sema, struct span span);
/* False, after an error, if it may not. `what` is the subject of that error. */
bool guru_require(struct sema *sema, struct span span, const char *what);
bool embedded_returns_value(const struct node *body);
/* The names in its "pragma:read:" or "pragma:write:" comments. */
string_vec embedded_globals(struct arena *arena, const struct node *code, const char *verb);
/* Without -g, a library's C is compiled only if the script reaches some of it. */
bool embedded_is_compiled(const struct sema *sema);
void embedded_gather(struct sema *sema);

/* globals.c */
void globals_check_declarations(struct sema *sema);
void globals_apply_settings(struct sema *sema);
void globals_print_unread(struct sema *sema);
void globals_size(struct sema *sema);

/* usage.c: warnings of what is likely a slip. */
void usage_warn(struct sema *sema);

/* graph.c: appends `start` and all that it can call, each once, to a vector on the heap. */
void graph_reach(struct sema *sema, struct routine *start, routine_vec *reached);

/* One pass each. */
void context_check(struct sema *sema);
void loops_check(struct sema *sema);
void events_gather(struct sema *sema);
void sites_attach(struct sema *sema);
void programs_describe(struct sema *sema);
void shards_choose(struct sema *sema);
void locks_assign(struct sema *sema);

/* sites.c. The one that `attachments` has for the site's identity, or a new one without steps. */
struct attachment *sites_attachment(struct sema *sema, struct table *attachments, const struct site *site,
                                    struct span span);
bool sites_wants_return(const struct attachment *attachment);
/* user_calls.c. Once all others are attached. */
void user_calls_attach(struct sema *sema, struct table *attachments);
/* measured_graph.c. Once the script's own steps are attached. */
void measured_graph_attach(struct sema *sema, struct table *attachments);
