// SPDX-License-Identifier: GPL-2.0-only
/*
 * A variable has the C type of the pointers that are assigned to it, and a function that of those it returns.
 * Nothing is worked out until "->" asks, so a script that never does pays only for the lists.
 */
#include "sema/lowering.h"

#include <string.h>

enum {
    MOST_STEPS = 200 /* through variables and calls, to reach one type */
};

/* No variable can have this name. */
static const char result_name[] = "return";

struct value_list {
    VEC(const struct node *) nodes;
    size_t visit;
};

struct inquiry {
    struct sema *sema;
    size_t visit;
    const struct ctype *type, *other;
    struct node *refused; /* a value that might have had a type */
};

struct assignments *assignments_start(struct sema *sema, const struct node *body)
{
    struct assignments *assignments = ARENA_NEW(sema->arena, struct assignments);
    assignments->body = body;
    VEC_PUSH_IN(sema->arena, &sema->assignments, assignments);
    return assignments;
}

void assignments_note(const struct specialiser *specialiser, const struct node *node)
{
    const char *name = node->kind == NODE_RETURN ? result_name : NULL;
    if (node->kind == NODE_ASSIGN && node->op == OP_NONE && node_child(node, 0)->kind == NODE_NAME)
        name = node_child(node, 0)->text;
    const struct node *value = name ? node_child(node, node->children.count - 1) : NULL;
    if (!value)
        return;
    struct arena *arena = specialiser->sema->arena;
    struct value_list *list = table_get(&specialiser->assignments->values, name);
    if (!list)
        table_set(arena, &specialiser->assignments->values, name, list = ARENA_NEW(arena, struct value_list));
    VEC_PUSH_IN(arena, &list->nodes, value);
}

static void inquire(struct inquiry *inquiry, const struct assignments *scope, const struct node *node);

static void inquire_name(struct inquiry *inquiry, const struct assignments *scope, const char *name)
{
    struct value_list *list = scope ? table_get(&scope->values, name) : NULL;
    if (!list || list->visit == inquiry->visit)
        return;
    list->visit = inquiry->visit;
    for (size_t i = 0; i < list->nodes.count; i++)
        inquire(inquiry, scope, list->nodes.items[i]);
}

static const struct assignments *assignments_of(const struct sema *sema, const struct node *body)
{
    for (size_t i = sema->assignments.count; i--;)
        if (sema->assignments.items[i]->body == body)
            return sema->assignments.items[i];
    return NULL;
}

static void inquire_call(struct inquiry *inquiry, const struct node *call)
{
    struct sema *sema = inquiry->sema;
    AUTO_VEC definition_vec functions = {0};
    library_functions(sema, call->text, call->span, &functions);
    VEC_EACH(each, &functions) {
        const struct function_decl *function = (*each)->function;
        if (function->parameters.count != call->children.count || function_has_variables(sema, *each))
            continue;
        /* A function that is being specialised has its lists already, and no routine yet. */
        if (!assignments_of(sema, function->body))
            function_use(sema, *each);
        inquire_name(inquiry, assignments_of(sema, function->body), result_name);
        if ((*each)->routine && !(*each)->routine->can_pass)
            return;
    }
}

static void offer_type(struct inquiry *inquiry, const struct ctype *type)
{
    const struct ctype *plain = ctype_plain(type);
    if (plain->kind != CTYPE_POINTER || ctype_plain(plain->target)->kind == CTYPE_VOID)
        return;
    if (!inquiry->type)
        inquiry->type = type;
    else if (!ctype_same(inquiry->type, type))
        inquiry->other = type;
}

static void inquire(struct inquiry *inquiry, const struct assignments *scope, const struct node *node)
{
    struct sema *sema = inquiry->sema;
    if (sema->inquiry_depth == MOST_STEPS)
        return;
    sema->inquiry_depth++;
    if (node_is_refused(node)) {
        inquiry->refused = (struct node *)node;
    } else if (node->ctype) {
        offer_type(inquiry, node->ctype);
    } else if (node->kind == NODE_NAME) {
        inquire_name(inquiry, scope, node->text);
    } else if (node->kind == NODE_CONDITIONAL) {
        inquire(inquiry, scope, node_child(node, 1));
        inquire(inquiry, scope, node_child(node, 2));
    } else if (node->kind == NODE_ASSIGN && node->op == OP_NONE) {
        inquire(inquiry, scope, node_child(node, 1));
    } else if (node->kind == NODE_CALL && strcmp(node->text, "@entry") == 0 && node->children.count == 1) {
        inquire(inquiry, scope, node_child(node, 0));
    } else if (node->kind == NODE_CALL) {
        inquire_call(inquiry, node);
    }
    sema->inquiry_depth--;
}

static struct inquiry type_of(const struct specialiser *specialiser, const struct node *value)
{
    struct inquiry inquiry = {specialiser->sema, .visit = ++specialiser->sema->visit};
    inquire(&inquiry, specialiser->assignments, value);
    return inquiry;
}

static struct object refuse_both(struct sema *sema, const struct node *value, const struct inquiry *inquiry)
{
    return object_advise(object_refuse(sema, value->span, D_C_TYPE, "this may be a %s or a %s",
                                       ctype_spelling(sema->arena, inquiry->type),
                                       ctype_spelling(sema->arena, inquiry->other)),
                         "say which with @cast(VALUE, \"NAME\")");
}

struct object autocast(const struct specialiser *specialiser, struct node *value)
{
    struct sema *sema = specialiser->sema;
    struct inquiry inquiry = type_of(specialiser, value);
    if (inquiry.other)
        return refuse_both(sema, value, &inquiry);
    if (!inquiry.type && inquiry.refused)
        return object_refused(sema, inquiry.refused->span, *inquiry.refused->refusal);
    if (!inquiry.type)
        return object_advise(
            object_refuse(sema, value->span, D_C_TYPE, "this is not known to be a pointer of any C type"),
            "give it one with @cast(VALUE, \"NAME\")");
    VEC_PUSH_IN(sema->arena, &specialiser->assignments->followed, value);
    return (struct object){inquiry.type, value->span,
                           .value =
                               build_operation(sema, value, OP_ADD, build_constant(sema, value->span, 0))};
}

/* A loop can bring a later assignment to an earlier use. */
void assignments_check(const struct specialiser *specialiser)
{
    struct sema *sema = specialiser->sema;
    VEC_EACH(value, &specialiser->assignments->followed) {
        struct inquiry inquiry = type_of(specialiser, *value);
        if (inquiry.other)
            refusal_report(sema, refuse_both(sema, *value, &inquiry).refused);
    }
}
