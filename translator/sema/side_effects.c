// SPDX-License-Identifier: GPL-2.0-only
#include "sema/side_effects.h"

#include <string.h>

bool place_is_global(struct sema *sema, const struct node *place)
{
    return place->kind != NODE_NAME || library_find(sema, &sema->library.globals, place->text);
}

enum search {
    IN_FUNCTION = 1,
    ERROR_IS_EFFECT = 2, /* a variable that nothing reads may lose its error, and a statement may not */
};

static bool has_effect(struct sema *sema, const struct node *node, unsigned search);

bool node_is_call(const struct node *node)
{
    return node->kind == NODE_CALL;
}

static bool call_has_effect(struct sema *sema, const struct node *call, unsigned search)
{
    AUTO_VEC definition_vec functions = {0};
    library_functions(sema, call->text, call->span, &functions);
    VEC_EACH(each, &functions) {
        bool is_new = (*each)->visit != sema->visit;
        (*each)->visit = sema->visit;
        /* The calls in the script's own functions are not followed, which bounds the depth of this search. */
        const struct function_decl *function = (*each)->function;
        if (is_new && ((!span_in_library(function->span) && node_contains(function->body, node_is_call)) ||
                       has_effect(sema, function->body, search | IN_FUNCTION)))
            return true;
    }
    const struct builtin *builtin = functions.count ? NULL : builtin_find(call->text);
    return builtin &&
           (builtin->needs_guru || (builtin->result == TYPE_VOID &&
                                    ((search & ERROR_IS_EFFECT) || strcmp(builtin->name, "__error") != 0)));
}

static bool has_effect(struct sema *sema, const struct node *node, unsigned search)
{
    if (!node)
        return false;
    if (node->kind == NODE_EMBEDDED_C)
        return !embedded_is_marked(node, "pure");
    if ((node_changes_place(node) || node->kind == NODE_DELETE) &&
        (!(search & IN_FUNCTION) || place_is_global(sema, node_child(node, 0))))
        return true;
    if (node->kind == NODE_MATCH || (node->kind == NODE_CALL && call_has_effect(sema, node, search)))
        return true;
    VEC_EACH(child, &node->children)
        if (has_effect(sema, *child, search))
            return true;
    return false;
}

bool can_be_dropped(struct sema *sema, const struct node *value)
{
    sema->visit++;
    return !has_effect(sema, value, 0);
}

bool node_acts(struct sema *sema, const struct node *node)
{
    sema->visit++;
    return has_effect(sema, node, ERROR_IS_EFFECT);
}

bool callee_acts(struct sema *sema, const struct node *call)
{
    sema->visit++;
    return call_has_effect(sema, call, ERROR_IS_EFFECT);
}
