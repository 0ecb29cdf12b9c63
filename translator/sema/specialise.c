// SPDX-License-Identifier: GPL-2.0-only
/*
 * Turns @defined and @probewrite into constants, and drops the code that they rule out before any other pass
 * can object to it. This is the one pass that sees a handler together with one of its sites, so it also has
 * the kernel's variables lowered: see lowering.h.
 */
#include "sema/lowering.h"

#include <string.h>

/* Marks the constants made here. A script's own `if (0)` is still checked in full. */
static const char settled[] = "settled";

static struct node *settle(const struct specialiser *specialiser, const struct node *node, bool value)
{
    struct node *constant = node_number(specialiser->sema->arena, node->span, value);
    constant->text = settled;
    return constant;
}

static bool is_settled(const struct node *node)
{
    return node->kind == NODE_NUMBER && node->text == settled;
}

static bool is_call_of(const struct node *node, enum builtin_form form)
{
    if (node->kind != NODE_CALL || node->text[0] != '@')
        return false;
    const struct builtin *builtin = builtin_find(node->text);
    return builtin && builtin->form == form;
}

static struct node *visit_defined(const struct specialiser *specialiser, struct node *call)
{
    return settle(specialiser, call,
                  !node_contains(specialise_node(specialiser, node_child(call, 0)), node_is_refused));
}

static bool writes(const struct node *node, const char *name)
{
    if (!node)
        return false;
    if (node_changes_place(node) || node->kind == NODE_DELETE) {
        const struct node *place = node_child(node, 0);
        if (place->kind == NODE_INDEX)
            place = node_child(place, 0);
        if ((place->kind == NODE_NAME || place->kind == NODE_CONTEXT) && strcmp(place->text, name) == 0)
            return true;
    }
    VEC_EACH(child, &node->children)
        if (writes(*child, name))
            return true;
    return false;
}

static struct node *visit_probewrite(const struct specialiser *specialiser, struct node *call)
{
    const struct node *variable = node_child(call, 0);
    if (!specialiser->probe || (variable->kind != NODE_NAME && variable->kind != NODE_CONTEXT))
        return call;
    return settle(specialiser, call, writes(specialiser->probe->body, variable->text));
}

static struct node *visit_child(const struct specialiser *specialiser, struct node *node, size_t index)
{
    return node->children.items[index] = specialise_node(specialiser, node_child(node, index));
}

static struct node *visit_logic(const struct specialiser *specialiser, struct node *chain)
{
    bool decisive = node_child(chain, 1)->op == OP_OR, all_settled = true;
    for (size_t i = 0; i < chain->children.count; i++) {
        const struct node *operand = visit_child(specialiser, i ? node_child(chain, i) : chain, 0);
        all_settled &= is_settled(operand);
        if (is_settled(operand) && (operand->number != 0) == decisive) {
            chain->children.count = i + 1;
            return all_settled ? settle(specialiser, chain, decisive) : chain;
        }
    }
    return all_settled ? settle(specialiser, chain, !decisive) : chain;
}

/* Such as @defined($a) ^ @defined($b), whose operands are 0 or 1. NULL for any other chain. */
static struct node *settle_chain(const struct specialiser *specialiser, const struct node *chain)
{
    if (!is_settled(node_child(chain, 0)))
        return NULL;
    bool value = node_child(chain, 0)->number;
    for (size_t i = 1; i < chain->children.count; i++) {
        const struct node *link = node_child(chain, i), *operand = node_child(link, 0);
        if (!is_settled(operand))
            return NULL;
        if (link->op == OP_BIT_XOR || link->op == OP_NOT_EQUAL || link->op == OP_EQUAL)
            value = (value != operand->number) == (link->op != OP_EQUAL);
        else if (link->op == OP_BIT_AND || link->op == OP_BIT_OR)
            value = link->op == OP_BIT_AND ? value && operand->number : value || operand->number;
        else
            return NULL;
    }
    return settle(specialiser, chain, value);
}

static struct node *visit_conditional(const struct specialiser *specialiser, struct node *node)
{
    const struct node *condition = visit_child(specialiser, node, 0);
    if (is_settled(condition))
        return visit_child(specialiser, node, condition->number ? 1 : 2);
    visit_child(specialiser, node, 1);
    visit_child(specialiser, node, 2);
    return node;
}

static struct node *visit_if(const struct specialiser *specialiser, struct node *node)
{
    struct node **arms = node->children.items;
    size_t count = node->children.count, kept = 0, i = 0;
    for (; i + 1 < count; i += 2) {
        struct node *condition = specialise_node(specialiser, arms[i]);
        if (!is_settled(condition)) {
            arms[kept++] = condition;
            arms[kept++] = specialise_node(specialiser, arms[i + 1]);
        } else if (condition->number) {
            i++;
            break;
        }
    }
    if (i < count)
        arms[kept++] = specialise_node(specialiser, arms[i]);
    node->children.count = kept;
    if (kept < 2)
        node->kind = NODE_BLOCK;
    return node;
}

static struct node *as_statement(struct arena *arena, struct node *call)
{
    return NODE_NEW(arena, NODE_EXPRESSION, call->span, call);
}

/* As statements, `a && f()`, `a || f()` and `a ? f() : g()` are ifs, and need no value. NULL for any other.
 */
static struct node *guarded_call(struct arena *arena, const struct node *statement)
{
    struct node *chain = statement->kind == NODE_EXPRESSION ? node_child(statement, 0) : NULL;
    if (chain && chain->kind == NODE_CONDITIONAL && node_child(chain, 1)->kind == NODE_CALL &&
        node_child(chain, 2)->kind == NODE_CALL)
        return NODE_NEW(arena, NODE_IF, statement->span, node_child(chain, 0),
                        as_statement(arena, node_child(chain, 1)), as_statement(arena, node_child(chain, 2)));
    if (!chain || chain->kind != NODE_CHAIN)
        return NULL;
    const struct node *link = node_child(chain, chain->children.count - 1);
    struct node *call = node_child(link, 0);
    if ((link->op != OP_AND && link->op != OP_OR) || call->kind != NODE_CALL)
        return NULL;
    struct node *guard = --chain->children.count > 1 ? chain : node_child(chain, 0);
    struct node *action = as_statement(arena, call);
    if (link->op == OP_AND)
        return NODE_NEW(arena, NODE_IF, statement->span, guard, action);
    return NODE_NEW(arena, NODE_IF, statement->span, guard, node_leaf(arena, NODE_EMPTY, call->span, NULL),
                    action);
}

static struct node *visit_idle(const struct specialiser *specialiser, struct node *statement)
{
    if (!node_contains(visit_child(specialiser, statement, 0), node_is_refused))
        return statement;
    diag_warning(specialiser->sema->diags, statement->span, W_NO_EFFECT,
                 "this statement has no effect, so its value, which cannot be read here, is left out");
    return node_leaf(specialiser->sema->arena, NODE_EMPTY, statement->span, NULL);
}

struct node *specialise_node(const struct specialiser *specialiser, struct node *node)
{
    if (!node)
        return NULL;
    node = guarded_call(specialiser->sema->arena, node) ?: node;
    if (prune_is_idle(specialiser->sema, node))
        return visit_idle(specialiser, node);
    if (is_call_of(node, FORM_DEFINED) && node->children.count == 1)
        return visit_defined(specialiser, node);
    if (is_call_of(node, FORM_PROBEWRITE) && node->children.count == 1)
        return visit_probewrite(specialiser, node);
    if (node->kind == NODE_CHAIN && (node_child(node, 1)->op == OP_AND || node_child(node, 1)->op == OP_OR))
        return visit_logic(specialiser, node);
    if (node->kind == NODE_CONDITIONAL)
        return visit_conditional(specialiser, node);
    if (node->kind == NODE_IF)
        return visit_if(specialiser, node);
    struct node *lowered = access_lower(specialiser, node);
    if (lowered)
        return lowered;

    for (size_t i = 0; i < node->children.count; i++)
        visit_child(specialiser, node, i);
    assignments_note(specialiser, node);
    if (node->kind == NODE_UNARY && node->op == OP_NOT && is_settled(node_child(node, 0)))
        return settle(specialiser, node, !node_child(node, 0)->number);
    return node->kind == NODE_CHAIN ? settle_chain(specialiser, node) ?: node : node;
}

struct node *specialise(struct sema *sema, struct node *body, const struct probe_decl *probe,
                        const struct site *site)
{
    prune_pure_calls(sema, body);
    const struct specialiser specialiser = {sema, probe, site, .assignments = assignments_start(sema, body)};
    body = specialise_node(&specialiser, body);
    assignments_check(&specialiser);
    return access_guard(&specialiser, unreadable_excuse(&specialiser, body));
}
