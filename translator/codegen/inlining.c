// SPDX-License-Identifier: GPL-2.0-only
/* Most of the library's functions are one short expression, which costs far less than a call of it. */
#include "codegen/emitter.h"

/* These end a recursion, and bound the work that an inlined call does without paying for an action. */
enum {
    DEEPEST = 3,
    MOST_NODES = 16,
};

static const struct node *body_within(const struct node *call, unsigned depth);

static bool can_inline(const struct node *node, unsigned depth)
{
    if (!node || node_changes_place(node) || node->kind == NODE_MATCH || node->kind == NODE_EMBEDDED_C)
        return !node;
    if (node->kind == NODE_NAME)
        return node->variable->is_parameter;
    if (node->kind == NODE_CALL && !node->call->builtin && !body_within(node, depth + 1))
        return false;
    VEC_EACH(child, &node->children)
        if (!can_inline(*child, depth))
            return false;
    return true;
}

static const struct node *body_within(const struct node *call, unsigned depth)
{
    if (call->kind != NODE_CALL || call->call->builtin || depth > DEEPEST)
        return NULL;
    const struct routine *callee = call->call->overloads.items[0];
    if (!span_in_library(callee->function->span) || callee->body->children.count != 1)
        return NULL;
    const struct node *statement = node_child(callee->body, 0);
    if (statement->kind != (call->type == TYPE_VOID ? NODE_EXPRESSION : NODE_RETURN))
        return NULL;
    const struct node *value = node_child(statement, 0);
    return value && value->type == call->type && node_count(value) <= MOST_NODES && can_inline(value, depth)
               ? value
               : NULL;
}

const struct node *inlined_body(const struct node *call)
{
    return body_within(call, 0);
}

bool node_transfers(const struct node *node)
{
    return node->kind == NODE_CALL && !node->call->builtin && !inlined_body(node);
}

/* Returns the span to go back to. */
static struct span blame(struct emitter *e, const struct node *call)
{
    const struct span outer = e->blamed;
    if (enters_shipped_code(call))
        e->blamed = call->span;
    return outer;
}

void emit_inlined(struct emitter *e, const char *result, const struct node *call, const char **values)
{
    const char **own_locals = e->body->locals;
    const struct span outer_blamed = blame(e, call);
    e->body->locals = values;
    if (result)
        emit_into(e, result, inlined_body(call));
    else
        emit_value(e, inlined_body(call));
    e->body->locals = own_locals;
    e->blamed = outer_blamed;
}

const char *emit_inlined_value(struct emitter *e, const struct node *call)
{
    const struct span outer_blamed = blame(e, call);
    const char *value = emit_value(e, inlined_body(call));
    e->blamed = outer_blamed;
    return value;
}
