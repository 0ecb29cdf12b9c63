// SPDX-License-Identifier: GPL-2.0-only
/*
 * The syntax tree. Statements and expressions are one kind of node, so that copying and walking need no
 * cases. Chains of operators and of "else if" are flat, so depth comes only from real nesting.
 */
#pragma once

#include "diag/source.h"

/* Each comment lists the children. One in brackets may be NULL. */
enum node_kind {
    NODE_NUMBER,      /* `number` */
    NODE_STRING,      /* `text` */
    NODE_NAME,        /* `text` */
    NODE_CONTEXT,     /* `text` is $name or $$name */
    NODE_EMBEDDED_C,  /* `text`; sema adds the names of the parameters and globals that it can reach */
    NODE_WILDCARD,    /* the "*" of a slice */
    NODE_CALL,        /* arguments; `text` is a function or an @operator */
    NODE_INDEX,       /* base, keys */
    NODE_IN,          /* array, keys */
    NODE_MEMBER,      /* base; `text` */
    NODE_PRETTY,      /* base; `text` is "$" or "$$" */
    NODE_ADDRESS,     /* operand */
    NODE_UNARY,       /* operand; `op` */
    NODE_PRE_STEP,    /* place; `op` adds or subtracts */
    NODE_POST_STEP,   /* place; `op` adds or subtracts */
    NODE_CHAIN,       /* first operand, then links of one precedence, applied left to right */
    NODE_LINK,        /* right operand; `op` */
    NODE_MATCH,       /* subject, pattern; `op` */
    NODE_CONDITIONAL, /* condition, if true, if false */
    NODE_ASSIGN,      /* place, value; `op` is OP_NONE for "=" */
    NODE_AGGREGATE,   /* place, value */
    NODE_LIST,        /* the keys or the slice of a foreach */

    NODE_BLOCK,      /* statements */
    NODE_EMPTY,      /* ";" */
    NODE_EXPRESSION, /* expression */
    NODE_IF,         /* pairs of condition and statement, then perhaps a last statement for "else" */
    NODE_LOOP,       /* see enum loop_child; `text` is "for" or "while" */
    NODE_FOREACH,    /* see enum foreach_child */
    NODE_BREAK,
    NODE_CONTINUE,
    NODE_NEXT,
    NODE_RETURN, /* [value] */
    NODE_DELETE, /* place */
    NODE_TRY,    /* block, [variable for the message], block */
};

enum loop_child {
    LOOP_START,     /* may be NULL */
    LOOP_CONDITION, /* may be NULL */
    LOOP_STEP,      /* may be NULL */
    LOOP_BODY,
};

/*
 * A sorted foreach has `op` OP_ADD (ascending) or OP_SUBTRACT. `number` is the key to sort by, from 1, or 0
 * for the value; `text` names the statistic to sort by, if one was given.
 */
enum foreach_child {
    FOREACH_VALUE, /* may be NULL */
    FOREACH_KEYS,
    FOREACH_ARRAY,
    FOREACH_SLICE, /* may be NULL */
    FOREACH_LIMIT, /* may be NULL */
    FOREACH_BODY,
};

enum operator_kind {
    OP_NONE,
    OP_OR,
    OP_AND,
    OP_BIT_OR,
    OP_BIT_XOR,
    OP_BIT_AND,
    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_LESS,
    OP_LESS_EQUAL,
    OP_GREATER,
    OP_GREATER_EQUAL,
    OP_MATCH,
    OP_NOT_MATCH,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_SHIFT_UNSIGNED,
    OP_CONCATENATE,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_NOT,
    OP_COMPLEMENT,
};

enum value_type {
    TYPE_UNKNOWN,
    TYPE_LONG,
    TYPE_STRING,
    TYPE_STATS,
    TYPE_HISTOGRAM,
    TYPE_VOID,
};

struct node {
    enum node_kind kind : 8;
    enum operator_kind op : 8;
    enum value_type type : 8; /* set by sema */
    bool means_builtin;       /* the translator wrote it, so no function of a script may take a call */
    bool is_parenthesised;    /* so "(p)[0]" indexes a pointer, where "a[0]" is an element of an array */
    uint16_t height;
    struct span span;
    const char *text;
    int64_t number;
    VEC(struct node *) children;
    /* What sema found the node to mean. */
    union {
        struct variable *variable;    /* NODE_NAME */
        struct call *call;            /* NODE_CALL */
        struct compiled_regex *regex; /* NODE_MATCH */
        struct probe_miss *refusal;   /* NODE_CONTEXT */
    };
    const struct ctype *ctype; /* of a value that came from the kernel */
};

struct point_component {
    const char *name;      /* may hold "*" */
    struct node *argument; /* a number, a string or NULL */
    struct span span;
};

struct probe_point {
    VEC(struct point_component) components;
    bool optional;   /* "?" or "!" */
    bool sufficient; /* "!" */
    struct node *condition;
    struct span span;
};

typedef VEC(struct probe_point) point_vec;

/* An alias has names, and its `body` is its prologue. Either of an alias's blocks may be NULL. */
struct probe_decl {
    point_vec alias_names;
    point_vec points;
    struct node *body, *epilogue;
    struct span span;
};

struct parameter {
    const char *name;
    enum value_type type;
    struct span span;
};

typedef VEC(struct parameter) parameter_vec;

struct function_decl {
    const char *name;
    enum value_type type;
    parameter_vec parameters;
    struct node *priority; /* a number or NULL */
    struct node *body;     /* a block, or embedded C */
    bool is_private;
    struct span span;
};

struct global_decl {
    const char *name;
    struct node *size, *initial; /* literals or NULL */
    bool wraps, is_private;
    struct span span;
};

struct script {
    const struct source *source;
    VEC(struct global_decl *) globals;
    VEC(struct function_decl *) functions;
    VEC(struct probe_decl *) probes; /* and aliases */
    VEC(struct node *) embedded_c;
};

static inline struct node *node_child(const struct node *node, size_t index)
{
    return node->children.items[index];
}

static inline bool if_child_is_condition(const struct node *node, size_t index)
{
    return index % 2 == 0 && index + 1 < node->children.count;
}

/* Whether the expression assigns to its first child. */
static inline bool node_changes_place(const struct node *node)
{
    return node->kind == NODE_ASSIGN || node->kind == NODE_AGGREGATE || node->kind == NODE_PRE_STEP ||
           node->kind == NODE_POST_STEP;
}

#define NODE_NEW(arena, kind, span, ...)                                  \
    node_with_children(arena, kind, span, (struct node *[]){__VA_ARGS__}, \
                       sizeof((struct node *[]){__VA_ARGS__}) / sizeof(struct node *))

struct node *node_with_children(struct arena *arena, enum node_kind kind, struct span span,
                                struct node *const *children, size_t count);
struct node *node_leaf(struct arena *arena, enum node_kind kind, struct span span, const char *text);
struct node *node_number(struct arena *arena, struct span span, int64_t number);
/* Both return `parent`. */
struct node *node_append(struct arena *arena, struct node *parent, struct node *child);
struct node *node_append_children(struct arena *arena, struct node *parent, const struct node *list);
/* Extends `left` if it is a chain of the same precedence. */
struct node *node_binary(struct arena *arena, struct node *left, enum operator_kind op, struct span op_span,
                         struct node *right);
/* A deep copy. NULL gives NULL. */
struct node *node_clone(struct arena *arena, const struct node *node);
size_t node_count(const struct node *node);
/* Whether the node, or any below it, passes the test. */
bool node_contains(const struct node *node, bool (*test)(const struct node *node));
/* What a chain of "->", "[]", "$" and "&" starts from. */
const struct node *node_access_root(const struct node *node);

const char *operator_spelling(enum operator_kind op);
bool operator_compares(enum operator_kind op);
/* As an annotation spells it. */
const char *type_name(enum value_type type);
