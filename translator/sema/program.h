// SPDX-License-Identifier: GPL-2.0-only
/* A script with every name resolved and every type known: what sema makes and codegen reads. */
#pragma once

#include "probes/call_values.h"
#include "sema/builtins.h"

/* Things that must have one type share a root. See sema/types.c. */
struct type_slot {
    struct type_slot *parent;
    enum value_type type;
    struct span origin; /* what settled the type */
};

struct variable {
    const char *name;
    struct span span;
    struct global_decl *global; /* NULL for a local */
    size_t index;               /* among the program's globals, or the routine's locals */
    bool is_parameter, is_used, is_read, is_written, is_statistic;

    bool has_shape;
    struct span shape_span; /* the first use, which decided how many keys it has */
    size_t key_count;       /* 0 for a scalar */
    struct type_slot value, *keys;

    const struct node *initial;
    uint32_t capacity;
    struct pt_stat_shape stat;
    struct span histogram_span;

    bool needs_lock; /* it can change while probes fire */
    bool is_sharded; /* see abi/shard.h */

    size_t loops_over; /* while sema is inside foreach loops over it */
    struct span loop_span;
};

typedef VEC(struct variable *) variable_vec;

struct global_use {
    struct variable *global;
    bool writes; /* changes it */
    bool sorts;  /* needs it alone, though it changes nothing that a script can see */
};

enum routine_kind {
    ROUTINE_HANDLER,
    ROUTINE_ENTRY, /* saves the values of @entry; its body is a NODE_LIST of those calls */
    ROUTINE_FUNCTION,
    ROUTINE_CONDITION, /* its body is an expression */
};

typedef VEC(struct routine *) routine_vec;

/* Code with locals of its own. */
struct routine {
    enum routine_kind kind;
    size_t index; /* in program.routines */
    struct node *body;
    struct table local_names;
    variable_vec locals; /* parameters first */

    const struct function_decl *function;
    struct type_slot result;
    bool returns_value;
    bool can_pass;           /* to the next overload */
    unsigned effects;        /* enum effect, of its embedded C */
    const struct site *site; /* where its $variables are from; NULL in a function that has none */

    /* Its own, without those of its callees. */
    VEC(struct global_use) uses;
    VEC(struct node *) builtin_calls;
    routine_vec callees;

    struct routine *entry; /* of a handler that uses @entry */
    bool can_run;          /* some site reaches it; `never` alone does not */
    bool is_hot, is_cold;  /* the kinds of handler that reach it: see sema/shards.c */
    bool takes_locks;      /* it is a handler's own, and the handler has some */
    size_t visit;          /* for walks of the call graph */
};

/* One value that a print call hands to its format. */
struct print_value {
    struct node *node;
    enum value_type type;
    bool is_memory;  /* for %m and %M: the address of `size` bytes */
    bool is_of_task; /* which are in user space */
    int32_t size;    /* or PT_FIELD_STAR, for the value before this one */
    bool pads;       /* it is a `*` that asks for so many bytes */
};

struct call {
    const struct builtin *builtin; /* NULL for a script function */
    routine_vec overloads;         /* in the order in which they are tried */
    const char *format;            /* NULL where a histogram is printed */
    VEC(struct print_value) values;
    uint32_t event;        /* an index into program.events */
    uint32_t entry_offset; /* of an @entry value in its handler's block */
};

/* The `if` of a probe point. */
struct condition {
    struct routine *routine;
    uint32_t number; /* from 1 */
};

struct handler {
    struct routine *routine;
    const struct probe_decl *probe; /* NULL for one that saves @entry values */
    struct handler *saver;
    uint32_t entry_size;
    unsigned places;  /* enum place; 0 if it never runs */
    unsigned effects; /* enum effect, with those of its callees */
    VEC(struct pt_lock_use) locks;
    VEC(struct condition *) refreshes; /* the conditions that read what it writes */
};

/* One handler at one site. */
struct step {
    const struct site *site;
    struct handler *handler;
    struct condition *condition;
    const char *name; /* pn() */
    struct span span; /* of the point in the script */
    bool optional;
    uint32_t entry_offset;
};

typedef VEC(struct step) step_vec;

/* A pt_site: all the steps at one place in the kernel. */
struct attachment {
    const struct site *site;
    struct span span;
    size_t order; /* in which the script first named it */
    step_vec steps, return_steps;
    bool optional, has_parts, has_arguments_in_registers;
    enum pt_skipping skipping;
    struct function_exits exits;          /* in a program, if its calls are followed */
    bool is_in_graph, hides, opens_graph; /* see enum pt_function_site_flag */
    struct call_values values;            /* only for --slowest */
    uint32_t shares_row;                  /* see struct pt_site */
    uint32_t max_active, entry_data_size, argument_count;
};

struct program_event {
    struct event_spec spec;
    unsigned uses; /* enum manifest_event_use */
};

typedef VEC(struct program_event) program_event_vec;

struct program {
    variable_vec globals; /* those that are used */
    routine_vec routines;
    VEC(struct handler *) handlers;
    VEC(struct condition *) conditions;
    step_vec steps; /* as the points were resolved, those that never run included */
    VEC(struct attachment *) attachments;
    program_event_vec events, profile_events;
    VEC(struct pt_symbol) module_symbols;
    program_tables_vec programs;
    struct program_tables kernel_lines;
    VEC(const struct node *) outer_c; /* the embedded C that is in no function or probe */
    string_vec c_macros;              /* each -D that is no limit, for embedded C */
    const char *systemtap_version;    /* likewise; may be NULL */
    int32_t histogram_margin;
    struct pt_limits limits;
    unsigned effects;  /* of every handler that can run */
    uint32_t unprobed; /* functions that a graph must leave out */
    bool suppresses_errors, only_target, probes_programs;
};

/* TYPE_STATS for a statistic. */
enum value_type variable_type(const struct variable *variable);
enum value_type variable_key_type(const struct variable *variable, size_t key);
enum value_type routine_result_type(const struct routine *routine);
/* The variable of a NODE_NAME, or the array of a NODE_INDEX or NODE_IN. */
struct variable *place_variable(const struct node *place);
bool node_is_builtin(const struct node *node, enum builtin_form form);
/* Whether a call of the print family has a histogram as its one argument. */
bool prints_histogram(const struct node *call);

/* Whether embedded C has this identifier. */
bool embedded_mentions(const struct node *code, const char *name);
/* Whether it has a comment of this one word, such as "pure". */
bool embedded_is_marked(const struct node *code, const char *word);

/* The listing of -p2. */
void program_print(const struct program *program, struct strbuf *out);
/* The listing of -l or, with variables, of -L. */
void program_list_points(const struct program *program, bool with_variables, struct strbuf *out);
