// SPDX-License-Identifier: GPL-2.0-only
/*
 * An alias offers many variables, and a handler uses few. Assignments to the others are dropped before
 * anything is checked, so they cost nothing, cannot fault, and need not even exist on this kernel.
 */
#include "sema/lowering.h"

#include <string.h>

static bool is_global(struct sema *sema, const struct node *place)
{
    return place->kind != NODE_NAME || library_find(sema, &sema->library.globals, place->text);
}

static bool has_effect(struct sema *sema, const struct node *node, bool in_function);

static bool call_has_effect(struct sema *sema, const struct node *call)
{
    AUTO_VEC definition_vec functions = {0};
    library_functions(sema, call->text, call->span, &functions);
    VEC_EACH(each, &functions) {
        bool is_new = (*each)->visit != sema->visit;
        (*each)->visit = sema->visit;
        /* The script's own functions are not looked into, which bounds the depth of this search. */
        if (is_new &&
            (!span_in_library((*each)->function->span) || has_effect(sema, (*each)->function->body, true)))
            return true;
    }
    const struct builtin *builtin = functions.count ? NULL : builtin_find(call->text);
    return builtin &&
           (builtin->needs_guru || (builtin->result == TYPE_VOID && strcmp(builtin->name, "__error") != 0));
}

static bool has_effect(struct sema *sema, const struct node *node, bool in_function)
{
    if (!node)
        return false;
    if (node->kind == NODE_EMBEDDED_C)
        return !embedded_is_marked(node, "pure");
    if ((node_changes_place(node) || node->kind == NODE_DELETE) &&
        (!in_function || is_global(sema, node_child(node, 0))))
        return true;
    if (node->kind == NODE_MATCH || (node->kind == NODE_CALL && call_has_effect(sema, node)))
        return true;
    VEC_EACH(child, &node->children)
        if (has_effect(sema, *child, in_function))
            return true;
    return false;
}

/* The statement's assignment, if that is all it is and its place is a local. */
static const struct node *local_assignment(struct sema *sema, const struct node *statement)
{
    const struct node *node = statement->kind == NODE_EXPRESSION ? node_child(statement, 0) : NULL;
    return node && node->kind == NODE_ASSIGN && !is_global(sema, node_child(node, 0)) ? node : NULL;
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
    if (!assignment || table_get(named_later, node_child(assignment, 0)->text))
        return false;
    sema->visit++;
    return !has_effect(sema, node_child(assignment, 1), false);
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
    sema->visit++;
    return !sema->input->unoptimized && statement->kind == NODE_EXPRESSION &&
           node_child(statement, 0)->kind != NODE_CALL && !has_effect(sema, statement, false);
}
