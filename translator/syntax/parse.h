// SPDX-License-Identifier: GPL-2.0-only
/* What the grammar's actions work with. Nothing outside this folder needs it. */
#pragma once

#include "syntax/syntax.h"
#include "syntax/token.h"

struct parser {
    struct arena *arena;
    struct diagnostics *diags;
    struct script *script;
    bool failed;

    /* The feed's place in the tokens. */
    token_vec tokens;
    size_t next;
    struct token current;       /* as the grammar was given it */
    VEC(struct token) brackets; /* those that are open */
    bool in_points;             /* between "probe" and its handler */
    bool in_angles;             /* in a handler written < like this > */
    size_t open_parentheses;
};

/* Moves `parser->current` on, and returns its kind. */
int feed_next(struct parser *parser);

struct expectation {
    string_vec spellings; /* of the tokens that could have come */
    bool statement, expression, operator_, declaration;
};

void report_unexpected(struct parser *parser, const char *found, const struct expectation *expected);
void report_too_deep(struct parser *parser, struct span span);

/* These report what the grammar lets through but the language does not, and set `parser->failed`. */
struct node *build_number(struct parser *parser, const struct token *token);
struct node *build_unary(struct parser *parser, const struct token *op, struct node *operand);
struct node *build_call(const struct token *name, struct span span, struct node *arguments);
/* A $variable, or a member of `base`, with any "$" or "$$" at the end of its name split off. */
struct node *build_access(struct parser *parser, struct node *base, const struct token *name);
struct node *build_foreach(struct parser *parser, struct span span, struct node *const children[6],
                           struct node *order);
enum value_type build_type(struct parser *parser, const struct token *name);
/* Refuses a tree that later passes could not walk safely. */
struct node *build_root(struct parser *parser, struct node *root);

point_vec build_component(struct parser *parser, const struct token *name, struct node *argument,
                          struct span span);
/* Every head followed by every tail. */
point_vec build_product(struct parser *parser, point_vec heads, point_vec tails);
point_vec build_point_list(struct parser *parser, point_vec first, point_vec more);
point_vec build_point_flags(struct parser *parser, point_vec points, int mark, struct node *condition);
void build_probe(struct parser *parser, struct probe_decl probe);
