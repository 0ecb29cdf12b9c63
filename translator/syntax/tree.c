// SPDX-License-Identifier: GPL-2.0-only
#include "syntax/tree.h"

enum precedence {
    LEVEL_NONE,
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_BIT_OR,
    LEVEL_BIT_XOR,
    LEVEL_BIT_AND,
    LEVEL_COMPARE,
    LEVEL_SHIFT,
    LEVEL_CONCATENATE,
    LEVEL_ADD,
    LEVEL_MULTIPLY,
};

static const struct {
    const char *spelling;
    enum precedence level;
} operators[] = {
    [OP_NONE] = {"", LEVEL_NONE},
    [OP_OR] = {"||", LEVEL_OR},
    [OP_AND] = {"&&", LEVEL_AND},
    [OP_BIT_OR] = {"|", LEVEL_BIT_OR},
    [OP_BIT_XOR] = {"^", LEVEL_BIT_XOR},
    [OP_BIT_AND] = {"&", LEVEL_BIT_AND},
    [OP_EQUAL] = {"==", LEVEL_COMPARE},
    [OP_NOT_EQUAL] = {"!=", LEVEL_COMPARE},
    [OP_LESS] = {"<", LEVEL_COMPARE},
    [OP_LESS_EQUAL] = {"<=", LEVEL_COMPARE},
    [OP_GREATER] = {">", LEVEL_COMPARE},
    [OP_GREATER_EQUAL] = {">=", LEVEL_COMPARE},
    [OP_MATCH] = {"=~", LEVEL_NONE},
    [OP_NOT_MATCH] = {"!~", LEVEL_NONE},
    [OP_SHIFT_LEFT] = {"<<", LEVEL_SHIFT},
    [OP_SHIFT_RIGHT] = {">>", LEVEL_SHIFT},
    [OP_SHIFT_UNSIGNED] = {">>>", LEVEL_SHIFT},
    [OP_CONCATENATE] = {".", LEVEL_CONCATENATE},
    [OP_ADD] = {"+", LEVEL_ADD},
    [OP_SUBTRACT] = {"-", LEVEL_ADD},
    [OP_MULTIPLY] = {"*", LEVEL_MULTIPLY},
    [OP_DIVIDE] = {"/", LEVEL_MULTIPLY},
    [OP_REMAINDER] = {"%", LEVEL_MULTIPLY},
    [OP_NOT] = {"!", LEVEL_NONE},
    [OP_COMPLEMENT] = {"~", LEVEL_NONE},
};

const char *operator_spelling(enum operator_kind op)
{
    return operators[op].spelling;
}

bool operator_compares(enum operator_kind op)
{
    return operators[op].level == LEVEL_COMPARE;
}

const char *type_name(enum value_type type)
{
    static const char *const names[] = {
        [TYPE_UNKNOWN] = "unknown", [TYPE_LONG] = "long",           [TYPE_STRING] = "string",
        [TYPE_STATS] = "stats",     [TYPE_HISTOGRAM] = "histogram", [TYPE_VOID] = "void",
    };
    return names[type];
}

struct node *node_leaf(struct arena *arena, enum node_kind kind, struct span span, const char *text)
{
    struct node *node = ARENA_NEW(arena, struct node);
    *node = (struct node){.kind = kind, .span = span, .text = text};
    return node;
}

struct node *node_number(struct arena *arena, struct span span, int64_t number)
{
    struct node *node = node_leaf(arena, NODE_NUMBER, span, NULL);
    node->number = number;
    return node;
}

struct node *node_append(struct arena *arena, struct node *parent, struct node *child)
{
    VEC_PUSH_IN(arena, &parent->children, child);
    if (child && child->height >= parent->height)
        parent->height = child->height < UINT16_MAX ? child->height + 1 : UINT16_MAX;
    return parent;
}

struct node *node_append_children(struct arena *arena, struct node *parent, const struct node *list)
{
    VEC_EACH(child, &list->children)
        node_append(arena, parent, *child);
    return parent;
}

struct node *node_with_children(struct arena *arena, enum node_kind kind, struct span span,
                                struct node *const *children, size_t count)
{
    struct node *node = node_leaf(arena, kind, span, NULL);
    node->children.items = ARENA_ARRAY(arena, struct node *, count);
    node->children.capacity = count;
    for (size_t i = 0; i < count; i++)
        node_append(arena, node, children[i]);
    return node;
}

struct node *node_binary(struct arena *arena, struct node *left, enum operator_kind op, struct span op_span,
                         struct node *right)
{
    struct node *link = NODE_NEW(arena, NODE_LINK, op_span, right);
    link->op = op;
    struct span span = span_join(left->span, right->span);
    if (left->kind != NODE_CHAIN || operators[node_child(left, 1)->op].level != operators[op].level)
        return NODE_NEW(arena, NODE_CHAIN, span, left, link);
    left->span = span;
    return node_append(arena, left, link);
}

struct node *node_clone(struct arena *arena, const struct node *node)
{
    if (!node)
        return NULL;
    struct node *copy = arena_copy(arena, node, sizeof(*node));
    copy->children.capacity = node->children.count;
    copy->children.items = ARENA_ARRAY(arena, struct node *, node->children.count);
    for (size_t i = 0; i < node->children.count; i++)
        copy->children.items[i] = node_clone(arena, node_child(node, i));
    return copy;
}

size_t node_count(const struct node *node)
{
    if (!node)
        return 0;
    size_t count = 1;
    VEC_EACH(child, &node->children)
        count += node_count(*child);
    return count;
}

bool node_contains(const struct node *node, bool (*test)(const struct node *node))
{
    if (!node || test(node))
        return node != NULL;
    VEC_EACH(child, &node->children)
        if (node_contains(*child, test))
            return true;
    return false;
}

const struct node *node_access_root(const struct node *node)
{
    while (node->kind == NODE_MEMBER || node->kind == NODE_INDEX || node->kind == NODE_PRETTY ||
           node->kind == NODE_ADDRESS)
        node = node_child(node, 0);
    return node;
}
