// SPDX-License-Identifier: GPL-2.0-only
#include "codegen/emitter.h"
#include "sema/regex.h"

#include <string.h>

/* A match is charged one action for this many steps of its table on a string of average length. */
enum {
    REGEX_STEPS_PER_ACTION = 16
};

enum {
    SYMBOL_NAME_SIZE = 512 /* the kernel's KSYM_NAME_LEN */
};

void begin_full_expression(struct emitter *e, const struct node *node)
{
    /* The change that is the whole expression comes after every read. */
    bool changes = false;
    VEC_EACH(child, &node->children)
        changes |= node_contains(*child, node_changes_place);
    e->body->copies_locals = changes;
    e->body->copies_globals = changes || node_contains(node, node_transfers);
}

const char *emit_full_value(struct emitter *e, const struct node *node)
{
    begin_full_expression(e, node);
    return emit_value(e, node);
}

void emit_full_effect(struct emitter *e, const struct node *node)
{
    if (!node)
        return;
    struct frame_use mark = e->body->used;
    begin_full_expression(e, node);
    if (node_changes_place(node))
        emit_change(e, node, false);
    else
        emit_value(e, node);
    e->body->used = mark;
}

void emit_arithmetic(struct emitter *e, struct span where, const char *to, const char *left,
                     enum operator_kind op, const char *right)
{
    if (op == OP_DIVIDE || op == OP_REMAINDER) {
        emit(e, "q = pt_%s(c, %u, %s, %s);", op == OP_DIVIDE ? "divide" : "remainder", location_of(e, where),
             left, right);
        emit_stop_check(e);
        emit(e, "%s = q;", to);
    } else if (op == OP_SHIFT_LEFT || op == OP_SHIFT_UNSIGNED) {
        emit(e, "%s = (pt_s64)((pt_u64)%s %s (%s & 63));", to, left, op == OP_SHIFT_LEFT ? "<<" : ">>",
             right);
    } else if (op == OP_SHIFT_RIGHT) {
        emit(e, "%s = %s >> (%s & 63);", to, left, right);
    } else if (op == OP_ADD || op == OP_SUBTRACT || op == OP_MULTIPLY) {
        emit(e, "%s = (pt_s64)((pt_u64)%s %s (pt_u64)%s);", to, left, operator_spelling(op), right);
    } else {
        emit(e, "%s = %s %s %s;", to, left, operator_spelling(op), right);
    }
}

static const char *emit_string(struct emitter *e, const struct node *node)
{
    const char *literal = value_text(e, node->text);
    if (strlen(node->text) < e->program->limits.string_size)
        return literal;
    const char *cut = take_string(e);
    emit_copy(e, node->span, TYPE_STRING, cut, literal);
    return cut;
}

static const char *emit_variable(struct emitter *e, const struct node *node)
{
    const char *variable = variable_text(e, node->variable);
    if (node->type == TYPE_STRING &&
        !(node->variable->global ? e->body->copies_globals : e->body->copies_locals))
        return variable;
    const char *copy = take_temporary(e, node->type);
    emit_copy(e, node->span, node->type, copy, variable);
    return copy;
}

static void emit_logic(struct emitter *e, const char *result, const struct node *chain)
{
    const char *test = node_child(chain, 1)->op == OP_AND ? "!" : "";
    label decided = label_new(e);
    emit_into(e, result, node_child(chain, 0));
    for (size_t i = 1; i < chain->children.count; i++) {
        emit(e, "if (%s%s) %s", test, result, jump_to(e, decided));
        emit_into(e, result, node_child(node_child(chain, i), 0));
    }
    label_place(e, decided);
    emit(e, "%s = %s != 0;", result, result);
}

static void emit_string_comparison(struct emitter *e, const char *result, const struct node *chain)
{
    const struct node *link = node_child(chain, 1);
    const char *left = emit_value(e, node_child(chain, 0));
    const char *right = emit_value(e, node_child(link, 0));
    emit(e, "%s = pt_string_compare(%s, %s) %s 0;", result, left, right, operator_spelling(link->op));
}

static void emit_chain(struct emitter *e, const char *result, const struct node *chain)
{
    enum operator_kind op = node_child(chain, 1)->op;
    if (op == OP_AND || op == OP_OR) {
        emit_logic(e, result, chain);
        return;
    }
    struct frame_use mark = e->body->used;
    bool compares_strings = node_child(chain, 0)->type != chain->type;
    if (compares_strings)
        emit_string_comparison(e, result, chain);
    else
        emit_into(e, result, node_child(chain, 0));
    for (size_t i = compares_strings ? 2 : 1; i < chain->children.count; i++) {
        const struct node *link = node_child(chain, i);
        e->body->used = mark;
        const char *right = emit_value(e, node_child(link, 0));
        if (op == OP_CONCATENATE)
            emit(e, "pt_string_concat(c, %u, %s, %s, %s);", location_of(e, link->span), result, result,
                 right);
        else
            emit_arithmetic(e, link->span, result, result, link->op, right);
    }
}

static void emit_unary(struct emitter *e, const char *result, const struct node *node)
{
    emit_into(e, result, node_child(node, 0));
    if (node->op == OP_SUBTRACT)
        emit_arithmetic(e, node->span, result, "0", OP_SUBTRACT, result);
    else if (node->op != OP_ADD)
        emit(e, "%s = %s%s;", result, operator_spelling(node->op), result);
}

static void emit_conditional(struct emitter *e, const char *result, const struct node *node)
{
    label otherwise = label_new(e), end = label_new(e);
    struct frame_use mark = e->body->used;
    const char *condition = emit_value(e, node_child(node, 0));
    emit(e, "if (!%s) %s", condition, jump_to(e, otherwise));
    e->body->used = mark;
    emit_into(e, result, node_child(node, 1));
    emit(e, "%s", jump_to(e, end));
    label_place(e, otherwise);
    emit_into(e, result, node_child(node, 2));
    label_place(e, end);
}

static void emit_match(struct emitter *e, const char *result, const struct node *node)
{
    const char *subject = emit_value(e, node_child(node, 0));
    size_t actions = node->regex->steps.count / REGEX_STEPS_PER_ACTION;
    if (e->body->is_metered && actions)
        emit_charge(e, node->span, actions);
    emit(e, "%s = %spt_regex_match(c, &regex_%zu, %s);", result, node->op == OP_MATCH ? "" : "!",
         table_regex(e, node->regex), subject);
}

/* These put their value in a temporary that is taken for them. */
static void (*const computations[])(struct emitter *e, const char *result, const struct node *node) = {
    [NODE_CALL] = emit_call,     [NODE_EMBEDDED_C] = emit_embedded,
    [NODE_INDEX] = emit_element, [NODE_IN] = emit_membership,
    [NODE_UNARY] = emit_unary,   [NODE_CHAIN] = emit_chain,
    [NODE_MATCH] = emit_match,   [NODE_CONDITIONAL] = emit_conditional,
};

static bool is_computed(const struct node *node)
{
    return node->kind < COUNT_OF(computations) && computations[node->kind];
}

void emit_into(struct emitter *e, const char *result, const struct node *node)
{
    struct frame_use mark = e->body->used;
    if (is_computed(node))
        computations[node->kind](e, result, node);
    else
        emit_copy(e, node->span, node->type, result, emit_value(e, node));
    e->body->used = mark;
}

const char *emit_value(struct emitter *e, const struct node *node)
{
    if (node->kind == NODE_NUMBER)
        return number_text(e, node->number);
    if (node->kind == NODE_STRING)
        return emit_string(e, node);
    if (node->kind == NODE_NAME)
        return emit_variable(e, node);
    if (node_changes_place(node))
        return emit_change(e, node, true);
    /* A symbol's name that is sure to fit needs no copy, so ppfunc() is only a pointer. */
    if (node_is_builtin(node, FORM_SYMBOL) && e->program->limits.string_size >= SYMBOL_NAME_SIZE)
        return node->call->builtin->code;
    if (inlined_body(node) && !node->children.count)
        return emit_inlined_value(e, node);

    const char *result = take_temporary(e, node->type);
    emit_into(e, result, node);
    return result;
}
