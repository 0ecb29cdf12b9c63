// SPDX-License-Identifier: GPL-2.0-only
/*
 * An alias offers many variables, and a handler uses few. Assignments to the others are dropped before
 * anything is checked, so they cost nothing, cannot fault, and need not even exist on this kernel.
 */
#include "sema/lowering.h"
#include "sema/side_effects.h"

#include <string.h>

/* The statement's assignment, if that is all it is and its place is a local. */
static const struct node *local_assignment(struct sema *sema, const struct node *statement)
{
    const struct node *node = statement->kind == NODE_EXPRESSION ? node_child(statement, 0) : NULL;
    return node && node->kind == NODE_ASSIGN && !place_is_global(sema, node_child(node, 0)) ? node : NULL;
}

static void note_needs(struct sema *sema, struct arena *arena, struct node *statement, struct table *needed);

/* Adds the names that the code may use before it has assigned them. */
static void note_names(struct sema *sema, struct arena *arena, struct node *node, struct table *names)
{
    if (!node)
        return;
    if (node->kind == NODE_NAME)
        table_set(arena, names, node->text, node);
    if (node->kind != NODE_BLOCK) {
        VEC_EACH(child, &node->children)
            note_names(sema, arena, *child, names);
        return;
    }
    AUTO_ARENA struct arena scratch = {0};
    struct table needed = {0};
    for (size_t i = node->children.count; i-- > 0;)
        note_needs(sema, &scratch, node_child(node, i), &needed);
    TABLE_EACH(entry, &needed)
        if (entry->value)
            table_set(arena, names, entry->key, entry->value);
}

/*
 * Steps back over a statement that is sure to run. A handler that starts a variable afresh has no use for
 * the alias's, which may be of another type.
 */
static void note_needs(struct sema *sema, struct arena *arena, struct node *statement, struct table *needed)
{
    const struct node *assignment = local_assignment(sema, statement);
    bool replaces = assignment && assignment->op == OP_NONE;
    if (replaces)
        table_set(arena, needed, node_child(assignment, 0)->text, NULL);
    note_names(sema, arena, replaces ? node_child(assignment, 1) : statement, needed);
}

static bool is_unwanted(struct sema *sema, const struct node *statement, const struct table *named_later)
{
    const struct node *assignment = local_assignment(sema, statement);
    return assignment && !table_get(named_later, node_child(assignment, 0)->text) &&
           can_be_dropped(sema, node_child(assignment, 1));
}

void prune_prologues(struct sema *sema, struct node *body, size_t prologue_length)
{
    if (sema->input->goal == GOAL_VARIABLES || sema->input->unoptimized || !prologue_length)
        return;
    AUTO_ARENA struct arena scratch = {0};
    struct table named_later = {0};
    struct node **statements = body->children.items;
    size_t first_kept = body->children.count;
    for (size_t i = body->children.count; i-- > 0;) {
        if (i < prologue_length && is_unwanted(sema, statements[i], &named_later))
            continue;
        note_needs(sema, &scratch, statements[i], &named_later);
        statements[--first_kept] = statements[i];
    }
    body->children.count -= first_kept;
    memmove(statements, statements + first_kept, body->children.count * sizeof(struct node *));
}

static void note_reads(struct sema *sema, struct arena *arena, struct node *node, struct table *read)
{
    if (!node)
        return;
    const struct node *assignment = local_assignment(sema, node);
    if (assignment)
        node = node_child(assignment, 1);
    if (node->kind == NODE_NAME)
        table_set(arena, read, node->text, node);
    VEC_EACH(child, &node->children)
        note_reads(sema, arena, *child, read);
}

static void drop_unreadable(struct sema *sema, struct node *node, const struct table *read)
{
    if (!node)
        return;
    const struct node *assignment = local_assignment(sema, node);
    if (!assignment) {
        VEC_EACH(child, &node->children)
            drop_unreadable(sema, *child, read);
        return;
    }
    const struct node *local = node_child(assignment, 0);
    if (!node_contains(assignment, node_is_unreadable) || !is_unwanted(sema, node, read))
        return;
    if (!span_in_library(local->span))
        diag_warning(sema->diags, local->span, W_UNUSED,
                     "'%s' is never read, so its value, which is not available here, is left out",
                     local->text);
    *node = (struct node){NODE_EMPTY, .span = node->span};
}

void prune_unreadable(struct sema *sema, struct node *body)
{
    if (sema->input->unoptimized)
        return;
    AUTO_ARENA struct arena scratch = {0};
    struct table read = {0};
    note_reads(sema, &scratch, body, &read);
    drop_unreadable(sema, body, &read);
}

bool prune_is_idle(struct sema *sema, const struct node *statement)
{
    return !sema->input->unoptimized && statement->kind == NODE_EXPRESSION &&
           !node_is_call(node_child(statement, 0)) && !node_acts(sema, statement);
}

static bool calls_pure_c(struct sema *sema, const struct node *node)
{
    if (!node)
        return false;
    const struct definition *callee =
        node_is_call(node) ? library_find(sema, &sema->library.functions, node->text) : NULL;
    if (callee && callee->function->body->kind == NODE_EMBEDDED_C &&
        embedded_is_marked(callee->function->body, "pure"))
        return true;
    VEC_EACH(child, &node->children)
        if (calls_pure_c(sema, *child))
            return true;
    return false;
}

/* Whether all that the expression does is done by its operands, each of which is always evaluated. */
static bool only_combines(struct sema *sema, const struct node *node)
{
    if (node->kind == NODE_CHAIN && (node_child(node, 1)->op == OP_AND || node_child(node, 1)->op == OP_OR)) {
        for (size_t i = 1; i < node->children.count; i++)
            if (node_acts(sema, node_child(node, i)))
                return false;
    }
    return node->kind == NODE_CHAIN || node->kind == NODE_LINK || node->kind == NODE_UNARY ||
           (node_is_call(node) && node->text[0] != '@' && !callee_acts(sema, node));
}

/* A statement that does what the expression does, and computes no more than that takes. */
static struct node *effects_of(struct sema *sema, struct node *node)
{
    struct node *block = node_leaf(sema->arena, NODE_BLOCK, node->span, NULL);
    if (!node_acts(sema, node))
        return block;
    if (node->kind == NODE_CONDITIONAL && !node_acts(sema, node_child(node, 1)) &&
        !node_acts(sema, node_child(node, 2)))
        return effects_of(sema, node_child(node, 0));
    if (node->kind == NODE_CONDITIONAL)
        return NODE_NEW(sema->arena, NODE_IF, node->span, node_child(node, 0),
                        effects_of(sema, node_child(node, 1)), effects_of(sema, node_child(node, 2)));
    if (!only_combines(sema, node))
        return NODE_NEW(sema->arena, NODE_EXPRESSION, node->span, node);
    VEC_EACH(child, &node->children)
        node_append(sema->arena, block, effects_of(sema, *child));
    return block;
}

void prune_pure_calls(struct sema *sema, struct node *node)
{
    if (!node || !sema->input->is_guru || sema->input->unoptimized)
        return;
    if (node->kind == NODE_EXPRESSION && calls_pure_c(sema, node)) {
        *node = *effects_of(sema, node_child(node, 0));
        return;
    }
    VEC_EACH(child, &node->children)
        prune_pure_calls(sema, *child);
}
