// SPDX-License-Identifier: GPL-2.0-only
/*
 * Turns what reads the kernel's variables and types into plain code: arithmetic, and calls of builtins. No
 * later pass knows of C types.
 *
 * What cannot be read becomes a NODE_CONTEXT with a `refusal`. That is an error only if it is still there
 * when names are resolved, so @defined and code that is dropped need nothing special.
 */
#pragma once

#include "probes/variables.h"
#include "sema/passes.h"

/* The values that one routine assigns to each name, and returns. */
struct assignments {
    const struct node *body;
    struct table values;
    VEC(const struct node *) followed; /* expressions whose C type was taken from those */
};

struct specialiser {
    struct sema *sema;
    const struct probe_decl *probe;
    const struct site *site;
    struct assignments *assignments;
    bool at_entry; /* inside @entry */
};

/* specialise.c */
struct node *specialise_node(const struct specialiser *specialiser, struct node *node);

/* A C object, or a value that has a C type. */
struct object {
    const struct ctype *type; /* NULL where only the address is known */
    struct span span;
    /* One of these four. */
    struct node *value, *address, *refused;
    const struct cvariable *variable; /* which is not simply in memory */

    uint64_t bit_offset;   /* from `address`, or into `variable` */
    uint32_t bit_size;     /* of a bit-field */
    struct node *past_end; /* the refusal to read what lies just after an array, which still has an address */
    bool is_user, is_per_cpu, is_element;
    const char *untyped_name, *untyped_module;
};

/* objects.c */
struct object object_of_variable(struct sema *sema, struct span span, const struct cvariable *variable);
struct object object_refused(struct sema *sema, struct span span, struct probe_miss miss);
struct object object_refuse(struct sema *sema, struct span span, enum diag_tag tag, const char *format, ...)
    PRINTF_LIKE(4, 5);
/* Sets the fix of a refused object, and returns it. */
struct object object_advise(struct object object, const char *fix);
struct object object_field(struct object record, const struct cmember *member);
struct object object_member(struct sema *sema, struct object base, const char *name, struct span span);
struct object object_element(struct sema *sema, struct object base, struct node *index, struct span span);
/* What a pointer points at. */
struct object object_target(struct sema *sema, struct object pointer);
struct object object_address(struct sema *sema, struct object object);
/* The number that it holds, with its `ctype`. An array gives its address. */
struct node *object_value(struct sema *sema, struct object object);
/* Of this CPU's copy, where each has one. */
struct node *object_byte_address(struct sema *sema, const struct object *object);

/* stores.c: `change` is an assignment or a step, whose operand has been lowered. */
struct node *store_lower(const struct specialiser *specialiser, struct object place,
                         const struct node *change, struct node *operand);

/* building.c */
#define BUILD_CALL(sema, span, name, ...) \
    build_builtin_call(NODE_NEW((sema)->arena, NODE_CALL, span, __VA_ARGS__), name)
struct node *build_builtin_call(struct node *call, const char *name);
struct node *build_constant(struct sema *sema, struct span span, int64_t number);
/* Folds what is constant. */
struct node *build_operation(struct sema *sema, struct node *left, enum operator_kind op, struct node *right);
struct node *build_formula(struct sema *sema, struct span span, const struct formula *formula);
/* The local of that name, or with a value, the assignment to it. */
struct node *build_local(struct sema *sema, struct span span, const char *name, struct node *value);
bool node_is_refused(const struct node *node);
/* "a, b and 3 more", or "none". */
const char *list_names(struct sema *sema, const char *prefix, const string_vec *names);

/* roots.c: $name, @var, @cast and @enum. */
struct object root_context(const struct specialiser *specialiser, const struct node *node);
bool is_typed_operator(const struct node *node);
struct object root_operator(const struct specialiser *specialiser, struct node *call);
/* The parameter or the local of that name at the site, or NULL. */
const struct cvariable *frame_variable(struct sema *sema, const struct site *site, const char *name);

/* macros.c: the value of one of the kernel's macros. False if it is not known. */
bool macro_find(struct target *target, const char *name, int64_t *value);

/* What a refused node would have been, which is its `number`. */
enum refused_kind {
    REFUSED_NUMBER,
    REFUSED_TEXT,
    REFUSED_GROUP, /* $$parms and its like */
};

/* unreadable.c: whether the node was refused for something that this site, or this kernel, lacks. */
bool node_is_unreadable(const struct node *node);
/* Drops or replaces such nodes where the script can do without them. */
struct node *unreadable_excuse(const struct specialiser *specialiser, struct node *body);

/* pretty.c. `depth` is "", "$" or "$$". */
struct node *pretty_object(struct sema *sema, struct object object, const char *depth);
/* For $$parms and its like. */
struct node *pretty_group(const struct specialiser *specialiser, const struct node *name, const char *depth);

/* access.c: the node as plain code, or NULL if it is not of the kernel's. */
struct node *access_lower(const struct specialiser *specialiser, struct node *node);
/* Puts the test of the caller before a handler that a .callee point reached. */
struct node *access_guard(const struct specialiser *specialiser, struct node *body);

/* autocast.c: C types, followed through variables and the results of functions. */
struct assignments *assignments_start(struct sema *sema, const struct node *body);
void assignments_note(const struct specialiser *specialiser, const struct node *node);
void assignments_check(const struct specialiser *specialiser);
struct object autocast(const struct specialiser *specialiser, struct node *value);
