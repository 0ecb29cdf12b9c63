// SPDX-License-Identifier: GPL-2.0-only
/*
 * What the parts of codegen share.
 *
 * Each operation becomes one C statement, so the order of evaluation is the order of the text, and control
 * flow is all goto. A value is a C expression with no effect: a constant, or the name of a word or a string.
 * Words and strings are numbered from 0 in each routine, locals first, and temporaries are taken and given
 * back like a stack. Nothing from the script appears in the C but inside escaped string literals: its
 * embedded C goes to a file of its own.
 */
#pragma once

#include "codegen/codegen.h"
#include "manifest/manifest.h"

typedef size_t label;

struct frame_use {
    size_t words, strings;
};

/* The routine that is being written. */
struct body {
    const struct routine *routine;
    struct strbuf text;
    size_t lines;
    const char **locals;
    bool suspends;      /* at its calls, so that all its state must be in its frame */
    size_t c_variables; /* how many of its words need not be */
    struct frame_use used, most;
    size_t most_keys, most_arguments, resume_count;
    bool calls;

    VEC(bool) label_is_used;
    label on_stop, on_break, on_continue, done;
    bool is_metered; /* the code may run many times in one handler */
    /* The expression changes a variable midway, so a string that was read earlier must be a copy. */
    bool copies_locals, copies_globals;
};

typedef VEC(struct pt_sort) sort_vec;

struct emitter {
    struct arena arena;
    const struct program *program;
    struct body *body;
    struct strbuf declarations, routines; /* parts of the file, in this order */
    struct strbuf embedded;               /* the functions of the other file */
    struct manifest manifest;
    struct table locations, formats, embedded_names;
    sort_vec *sorts;  /* for each global */
    bool *knows_rows; /* likewise: see pt_shard_insert_known */
    size_t most_printed, regex_count, most_regex_steps, most_regex_groups;
    bool has_call_loop;
    struct span blamed; /* the script's call, while the shipped library's code is inlined into it */
    routine_vec framed; /* the routines that have a frame */
};

/* body.c */
void emit(struct emitter *e, const char *format, ...) PRINTF_LIKE(2, 3);
#define TEXT(e, ...) arena_printf(&(e)->arena, __VA_ARGS__)
label label_new(struct emitter *e);
/* The C that jumps there. A backward jump's label must be marked before it is placed. */
const char *jump_to(struct emitter *e, label target);
void label_place(struct emitter *e, label target);
void emit_stop_check(struct emitter *e);
void emit_charge(struct emitter *e, struct span where, size_t actions);
const char *take_word(struct emitter *e);
const char *take_string(struct emitter *e);
const char *take_temporary(struct emitter *e, enum value_type type);
const char *number_text(struct emitter *e, int64_t number);
const char *string_text(struct emitter *e, const char *text);
/* The same, for one that a script can have as a value. */
const char *value_text(struct emitter *e, const char *text);
/* Of a scalar that is not a statistic. */
const char *variable_text(struct emitter *e, const struct variable *variable);
void emit_copy(struct emitter *e, struct span where, enum value_type type, const char *to, const char *from);

/* expressions.c. A full expression is one that is not part of another. */
void begin_full_expression(struct emitter *e, const struct node *node);
const char *emit_full_value(struct emitter *e, const struct node *node);
void emit_full_effect(struct emitter *e, const struct node *node);
const char *emit_value(struct emitter *e, const struct node *node);
/* Evaluates the node into a temporary that it does not use, and gives back those that it took. */
void emit_into(struct emitter *e, const char *result, const struct node *node);
/* `to = left op right`, for numbers. */
void emit_arithmetic(struct emitter *e, struct span where, const char *to, const char *left,
                     enum operator_kind op, const char *right);

/* places.c: variables, arrays and statistics. */
struct keys {
    const struct variable *array;
    const char *values[PT_MAX_KEYS]; /* NULL for "*" */
    unsigned wildcards;
};

struct keys emit_keys(struct emitter *e, const struct variable *array, const struct node *list, size_t first);
/* Puts the keys in f->k, which is good until the next expression is evaluated. */
void emit_key_array(struct emitter *e, const struct keys *keys);
/* The member of union pt_key that holds the type. */
const char *key_member(enum value_type type);
/* Charges for a walk over the whole array, where a loop could repeat it. */
void emit_walk_charge(struct emitter *e, struct span where, const struct variable *array);
void emit_element(struct emitter *e, const char *result, const struct node *node);
void emit_membership(struct emitter *e, const char *result, const struct node *node);
const char *emit_change(struct emitter *e, const struct node *node, bool value_is_used);
void emit_delete(struct emitter *e, const struct node *place);
/* A pointer, perhaps null, to the statistic with these keys. Use it in the very next statement. */
const char *statistic_text(struct emitter *e, const struct keys *keys);
struct keys emit_statistic_keys(struct emitter *e, const struct node *call);

/* calls.c and printing.c. The result is NULL for a call that has none. */
void emit_call(struct emitter *e, const char *result, const struct node *node);
/* The foreach that the translator wrote for an array which the script never reads. */
void emit_print_rows(struct emitter *e, const struct node *loop, size_t sort);
void emit_print(struct emitter *e, const char *result, const struct node *node);
/* An error in pmtap's own library is reported at the call, which is the line that the user can change. */
bool enters_shipped_code(const struct node *call);
/* Where the value of an @entry call is kept. */
const char *entry_value_text(struct emitter *e, const struct node *call);

/* embedded.c. `result` is NULL for the body of a function. */
void emit_embedded(struct emitter *e, const char *result, const struct node *code);
/* Writes nothing for a program that has none. */
void write_embedded_file(struct emitter *e, struct strbuf *out);

/* inlining.c. The expression that stands in for a call, or NULL. */
const struct node *inlined_body(const struct node *call);
/* Evaluates that expression for these values of the parameters. */
void emit_inlined(struct emitter *e, const char *result, const struct node *call, const char **values);
/* For a call without arguments, which needs no temporary. */
const char *emit_inlined_value(struct emitter *e, const struct node *call);
/* Whether the node is a call of a script function that stays one. */
bool node_transfers(const struct node *node);

/* statements.c */
void emit_lock(struct emitter *e);
/* The body of a handler, which takes its locks as late as it can. */
void emit_locking(struct emitter *e, const struct node *statement);
void emit_statement(struct emitter *e, const struct node *node);
void emit_repeated(struct emitter *e, struct span where, const struct node *body);

/* routines.c */
void write_routines(struct emitter *e);
bool routine_suspends(const struct routine *routine);

/* programs.c */
void write_programs(struct emitter *e, struct strbuf *out);

/* tables.c */
void write_globals(struct emitter *e, struct strbuf *out);
size_t table_regex(struct emitter *e, const struct compiled_regex *regex);
size_t table_sort(struct emitter *e, const struct variable *array, struct pt_sort sort);

/* sites.c */
/* For the C, and for a table that is handed over at load. */
struct pt_function_site function_site_of(const struct attachment *attachment);
void write_sites(struct emitter *e, struct strbuf *out);

/* manifest.c */
uint32_t location_of(struct emitter *e, struct span span);
uint32_t format_index(struct emitter *e, const char *format);
struct manifest manifest_for(const struct target *target);
/* Adds the sites and the events. */
void complete_manifest(struct emitter *e);
void write_manifest(const struct manifest *manifest, struct strbuf *out);
