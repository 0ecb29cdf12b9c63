// SPDX-License-Identifier: GPL-2.0-only
/* Finds what a call calls. A function becomes part of the program when the first call to it is found. */
#include "sema/passes.h"

#include <string.h>

static bool is_next(const struct node *node)
{
    return node->kind == NODE_NEXT || (node->kind == NODE_EMBEDDED_C && embedded_mentions(node, "STAP_NEXT"));
}

static bool returns_value(const struct node *node)
{
    return node->kind == NODE_RETURN && node_child(node, 0);
}

static void add_parameter(struct sema *sema, struct routine *routine, const struct parameter *parameter)
{
    if (table_get(&routine->local_names, parameter->name))
        diag_error(sema->diags, parameter->span, D_DUPLICATE, "two parameters are named '%s'",
                   parameter->name);
    struct variable *local = routine_add_local(sema, routine, parameter->name, parameter->span);
    local->is_parameter = local->has_shape = true;
    local->value = (struct type_slot){.type = parameter->type, .origin = parameter->span};
}

/* Such a function can stand for a value of either type. */
static bool ends_in_error(const struct node *body)
{
    const struct node *last =
        body->kind == NODE_BLOCK && body->children.count ? node_child(body, body->children.count - 1) : body;
    if (last->kind == NODE_TRY)
        return ends_in_error(node_child(last, 2));
    return last->kind == NODE_EXPRESSION && node_child(last, 0)->kind == NODE_CALL &&
           strcmp(node_child(last, 0)->text, "error") == 0;
}

static struct routine *add_function(struct sema *sema, const struct definition *definition, struct node *body,
                                    const struct site *site)
{
    const struct function_decl *function = definition->function;
    struct routine *routine = routine_new(sema, ROUTINE_FUNCTION, specialise(sema, body, NULL, site));
    routine->function = function;
    routine->site = site;
    routine->can_pass = node_contains(routine->body, is_next);
    routine->result = (struct type_slot){.type = function->type, .origin = function->span};
    VEC_EACH(parameter, &function->parameters)
        add_parameter(sema, routine, parameter);
    routine->returns_value = function->type != TYPE_UNKNOWN ||
                             (body->kind == NODE_EMBEDDED_C ? embedded_returns_value(body)
                                                            : node_contains(routine->body, returns_value) ||
                                                                  ends_in_error(routine->body));
    library_use(sema, definition->unit);
    return routine;
}

struct routine *function_use(struct sema *sema, struct definition *definition)
{
    if (!definition->routine)
        definition->routine = add_function(sema, definition, definition->function->body, NULL);
    return definition->routine;
}

/* A function that has $variables is copied for each site, and its own body stays as it was written. */
static struct routine *function_use_at(struct sema *sema, struct definition *definition,
                                       const struct site *site)
{
    if (!function_has_variables(sema, definition))
        return function_use(sema, definition);
    VEC_EACH(copy, &definition->copies)
        if ((*copy)->site == site)
            return *copy;
    const struct function_decl *function = definition->function;
    expansion_spend(sema, function->span, node_count(function->body));
    definition->routine = add_function(sema, definition, node_clone(sema->arena, function->body), site);
    VEC_PUSH_IN(sema->arena, &definition->copies, definition->routine);
    return definition->routine;
}

static bool calls_guru_builtin(const struct node *node)
{
    const struct builtin *builtin =
        node->kind == NODE_CALL && node->text[0] == '_' ? builtin_find(node->text) : NULL;
    return builtin && builtin->needs_guru;
}

static bool is_marked_guru(const struct node *node)
{
    return node->kind == NODE_EMBEDDED_C && embedded_is_marked(node, "guru");
}

/* Such a function is checked where it is called, and so not again inside. */
static bool is_for_gurus(const struct function_decl *function)
{
    return span_is_shipped(function->span)
               ? node_contains(function->body, calls_guru_builtin)
               : span_is_trusted(function->span) && node_contains(function->body, is_marked_guru);
}

static bool allow_guru_call(struct sema *sema, const struct node *call)
{
    return guru_require(sema, call->span, arena_printf(sema->arena, "%s()", call->text));
}

/*
 * The builtin that a library function only gives a name to, or NULL. Calling that in its place costs
 * nothing at run time, and puts any error at the script's own call.
 */
static const struct builtin *wrapped_builtin(const struct definition *definition)
{
    const struct function_decl *function = definition->function;
    if (!span_in_library(function->span) || function->body->children.count != 1)
        return NULL;
    const struct node *statement = node_child(function->body, 0);
    if (statement->kind != NODE_EXPRESSION && !returns_value(statement))
        return NULL;
    const struct node *call = node_child(statement, 0);
    if (call->kind != NODE_CALL || call->children.count != function->parameters.count || call->text[0] != '_')
        return NULL;
    for (size_t i = 0; i < call->children.count; i++)
        if (node_child(call, i)->kind != NODE_NAME ||
            strcmp(node_child(call, i)->text, function->parameters.items[i].name) != 0)
            return NULL;
    const struct builtin *builtin = builtin_find(call->text);
    return builtin && (builtin->result != TYPE_VOID) == returns_value(statement) ? builtin : NULL;
}

/* False after an error. */
static bool bind_functions(struct sema *sema, struct routine *caller, struct node *node,
                           const definition_vec *functions)
{
    struct call *call = node->call;
    VEC_EACH(each, functions) {
        struct definition *definition = *each;
        if (definition->function->parameters.count != node->children.count)
            continue;
        if (is_for_gurus(definition->function) && !allow_guru_call(sema, node))
            return false;
        if (!call->overloads.count && (call->builtin = wrapped_builtin(definition))) {
            library_use(sema, definition->unit);
            break;
        }
        struct routine *callee = function_use_at(sema, definition, caller->site);
        VEC_PUSH_IN(sema->arena, &call->overloads, callee);
        VEC_PUSH_IN(sema->arena, &caller->callees, callee);
        /* Those after it can never run. */
        if (!callee->can_pass)
            break;
    }
    return true;
}

static void report_count(struct sema *sema, const struct node *node, size_t least, size_t most)
{
    const char *range = least == most      ? ""
                        : most == SIZE_MAX ? "at least "
                                           : arena_printf(sema->arena, "%zu to ", least);
    size_t last = most == SIZE_MAX ? least : most;
    diag_error(sema->diags, node->span, D_ARG_COUNT, "%s takes %s%zu argument%s, not %zu", node->text, range,
               last, last == 1 && (least == last) ? "" : "s", node->children.count);
}

static void report_no_overload(struct sema *sema, const struct node *node, const definition_vec *functions)
{
    const struct function_decl *first = functions->items[0]->function;
    if (functions->count == 1)
        report_count(sema, node, first->parameters.count, first->parameters.count);
    else
        diag_error(sema->diags, node->span, D_ARG_COUNT, "no function %s takes %zu argument%s", node->text,
                   node->children.count, node->children.count == 1 ? "" : "s");
    diag_note(sema->diags, first->span, "it is defined here");
}

static void report_unknown(struct sema *sema, const struct node *node)
{
    if (diag_saturated(sema->diags))
        return;
    const char *reason = lacks_reason(sema, "function", node->text);
    if (reason) {
        diag_error(sema->diags, node->span, D_UNSUPPORTED, "SystemTap has %s%s, and pmtap does not: %s",
                   node->text, node->text[0] == '@' ? "" : "()", reason);
        return;
    }
    struct speller speller = speller_start(node->text);
    if (diag_may_search(sema->diags, node->span)) {
        library_offer(sema, &sema->library.functions, node->span, &speller);
        builtins_offer(&speller);
    }
    diag_error(sema->diags, node->span, D_UNKNOWN_FUNCTION, "there is no %s '%s'",
               node->text[0] == '@' ? "operator or macro" : "function", node->text);
    const struct definition *hidden = library_find(sema, &sema->library.functions, node->text);
    if (hidden)
        diag_note(sema->diags, hidden->function->span, "this one is private to its file");
    else
        diag_suggest(sema->diags, speller.best);
}

bool call_bind(struct sema *sema, struct routine *caller, struct node *node)
{
    struct call *call = node->call = ARENA_NEW(sema->arena, struct call);
    AUTO_VEC definition_vec functions = {0};
    if (!node->means_builtin)
        library_functions(sema, node->text, node->span, &functions);
    if (!bind_functions(sema, caller, node, &functions))
        return false;
    if (call->overloads.count)
        return true;
    if (!call->builtin)
        call->builtin = builtin_find(node->text);
    if (!call->builtin) {
        if (functions.count)
            report_no_overload(sema, node, &functions);
        else
            report_unknown(sema, node);
        return false;
    }

    const bool is_checked =
        caller->function && span_is_shipped(caller->function->span) && is_for_gurus(caller->function);
    if (call->builtin->needs_guru && !is_checked && !allow_guru_call(sema, node))
        return false;
    size_t least, most;
    builtin_arity(call->builtin, &least, &most);
    if (node->children.count < least || node->children.count > most) {
        report_count(sema, node, least, most);
        return false;
    }
    VEC_PUSH_IN(sema->arena, &caller->builtin_calls, node);
    return true;
}
