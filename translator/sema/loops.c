// SPDX-License-Identifier: GPL-2.0-only
/* An array must not change while a foreach walks it, in the loop's body or in what that calls. */
#include "sema/passes.h"

static void report(struct sema *sema, struct span span, const struct variable *array, const char *callee)
{
    if (callee)
        diag_error(sema->diags, span, D_FOREACH_CHANGE, "%s changes '%s' inside a foreach over it", callee,
                   array->name);
    else
        diag_error(sema->diags, span, D_FOREACH_CHANGE, "'%s' is changed inside a foreach over it",
                   array->name);
    diag_fix(sema->diags, "collect the keys in another array, and make the change after the loop");
    diag_note(sema->diags, array->loop_span, "the loop is here");
}

static void check_call(struct sema *sema, const struct node *call)
{
    AUTO_VEC routine_vec reached = {0};
    VEC_EACH(callee, &call->call->overloads)
        graph_reach(sema, *callee, &reached);
    VEC_EACH(routine, &reached)
        VEC_EACH(use, &(*routine)->uses)
            if (use->writes && use->global->loops_over)
                report(sema, call->span, use->global, call->text);
}

static void check(struct sema *sema, const struct node *node, bool in_loop)
{
    /* The argument of @entry is evaluated in another handler. */
    if (!node || node_is_builtin(node, FORM_ENTRY))
        return;
    if (in_loop && node->kind == NODE_CALL)
        check_call(sema, node);
    if (node_changes_place(node) || node->kind == NODE_DELETE) {
        const struct variable *changed = place_variable(node_child(node, 0));
        if (changed->loops_over)
            report(sema, node_child(node, 0)->span, changed, NULL);
    }

    bool walks_array = node->kind == NODE_FOREACH && node_child(node, FOREACH_ARRAY)->kind == NODE_NAME;
    for (size_t i = 0; i < (walks_array ? FOREACH_BODY : node->children.count); i++)
        check(sema, node_child(node, i), in_loop);
    if (!walks_array)
        return;
    struct variable *array = node_child(node, FOREACH_ARRAY)->variable;
    if (!array->loops_over++)
        array->loop_span = node->span;
    check(sema, node_child(node, FOREACH_BODY), true);
    array->loops_over--;
}

void loops_check(struct sema *sema)
{
    VEC_EACH(routine, &sema->program->routines)
        check(sema, (*routine)->body, false);
}
