// SPDX-License-Identifier: GPL-2.0-only
/* What a probe's code asks of its sites. Those that agree on it all share a compiled handler. */
#include "sema/lowering.h"

#include <inttypes.h>
#include <string.h>

typedef VEC(const struct node *) node_stack;

struct describer {
    struct sema *sema;
    const struct site *site;
    struct strbuf text;
    node_stack functions; /* the bodies of those that it calls which have $variables */
};

/* Who calls each name. */
typedef VEC(struct definition *) caller_vec;

static void note_variables_and_calls(struct sema *sema, struct table *callers, struct definition *function,
                                     const struct node *node)
{
    if (!node)
        return;
    function->has_variables |= node->kind == NODE_CONTEXT;
    if (node->kind == NODE_CALL) {
        caller_vec *list = table_get(callers, node->text);
        if (!list)
            table_set(sema->arena, callers, node->text, list = ARENA_NEW(sema->arena, caller_vec));
        VEC_PUSH_IN(sema->arena, list, function);
    }
    VEC_EACH(child, &node->children)
        note_variables_and_calls(sema, callers, function, *child);
}

static void find_variable_users(struct sema *sema)
{
    struct table callers = {0};
    AUTO_VEC caller_vec found = {0};
    TABLE_EACH(entry, &sema->library.functions) {
        for (struct definition *each = entry->value; each; each = each->next) {
            if (!span_is_shipped(each->function->span))
                note_variables_and_calls(sema, &callers, each, each->function->body);
            if (each->has_variables)
                VEC_PUSH(&found, each);
        }
    }
    while (found.count) {
        const caller_vec *list = table_get(&callers, found.items[--found.count]->function->name);
        for (size_t i = 0; list && i < list->count; i++) {
            if (!list->items[i]->has_variables)
                VEC_PUSH(&found, list->items[i]);
            list->items[i]->has_variables = true;
        }
    }
}

bool function_has_variables(struct sema *sema, const struct definition *definition)
{
    if (!sema->knows_variable_users)
        find_variable_users(sema);
    sema->knows_variable_users = true;
    return definition->has_variables;
}

static void describe_variable(struct describer *describer, const struct cvariable *variable)
{
    if (!variable->type)
        return;
    const struct ctype *type = ctype_plain(variable->type);
    strbuf_printf(&describer->text, " %s %d", variable->name, variable->is_parameter);
    if (type->kind == CTYPE_INTEGER && type->size > 1)
        strbuf_printf(&describer->text, " %" PRIu64 " %d", type->size, type->is_signed);
    else
        strbuf_printf(&describer->text, " %p", (const void *)variable->type);
    location_describe(&describer->text, &variable->location);
}

static void describe_name(struct describer *describer, const char *name)
{
    const struct site *site = describer->site;
    if (site->family == PT_FAMILY_PROCESS && (strcmp(name, "$name") == 0 || strcmp(name, "$provider") == 0)) {
        strbuf_printf(&describer->text, " %d %s", site->process.is_stub, site->process.provider ?: "");
        return;
    }
    if (strcmp(name, "$name") == 0 || strcmp(name, "$system") == 0) {
        const bool has_system = name[1] == 's' && site->family == PT_FAMILY_TRACEPOINT;
        strbuf_printf(&describer->text, " %s", has_system ? site->tracepoint.system : "");
        return;
    }
    const struct site_frame *frame = site_frame(&describer->sema->resolver, site);
    const struct cvariable *variable = frame_variable(describer->sema, site, name);
    strbuf_printf(&describer->text, " %d %d %d", site->place, frame->has_locals, frame->miss.message != NULL);
    if (strcmp(name, "return") == 0 || strcmp(name, "$return") == 0) {
        describe_variable(describer, &frame->result);
    } else if (name[0] == '$') {
        VEC_EACH(each, &frame->variables)
            describe_variable(describer, each);
    } else if (variable) {
        describe_variable(describer, variable);
    } else {
        /* It may be a global, which the site's module and source file decide. */
        strbuf_printf(&describer->text, " %s %s", site->module ? site->module : "",
                      frame->unit ? frame->unit : "");
    }
}

static void describe_code(struct describer *describer, const struct node *node)
{
    if (!node)
        return;
    if (node->kind == NODE_CONTEXT) {
        describe_name(describer, node->text + 1);
    } else if (is_typed_operator(node)) {
        strbuf_printf(&describer->text, " %s", describer->site->module ? describer->site->module : "");
        if (strcmp(node->text, "@var") == 0 && node->children.count &&
            node_child(node, 0)->kind == NODE_STRING)
            describe_name(describer, node_child(node, 0)->text);
    } else if (node->kind == NODE_CALL) {
        struct sema *sema = describer->sema;
        for (struct definition *each = table_get(&sema->library.functions, node->text); each;
             each = each->next) {
            if (function_has_variables(sema, each) && each->visit != sema->visit)
                VEC_PUSH(&describer->functions, each->function->body);
            each->visit = sema->visit;
        }
    }
    VEC_EACH(child, &node->children)
        describe_code(describer, *child);
}

const char *variant_of(struct sema *sema, const struct probe_decl *probe, const struct derivation *derivation,
                       const struct site *site)
{
    struct describer describer = {sema, .site = site};
    sema->visit++;
    describe_code(&describer, probe->body);
    for (; derivation->alias; derivation = derivation->outer) {
        describe_code(&describer, derivation->alias->body);
        describe_code(&describer, derivation->alias->epilogue);
    }
    while (describer.functions.count)
        describe_code(&describer, describer.functions.items[--describer.functions.count]);
    VEC_FREE(&describer.functions);
    if (site_text(site)->guard) {
        strbuf_printf(&describer.text, " %d", site->place);
        formula_describe(&describer.text, site_text(site)->guard);
    }
    AUTO_FREE char *text = strbuf_take(&describer.text);
    return text && *text ? arena_printf(sema->arena, "%s%s", site->variant, text) : site->variant;
}

static unsigned own_needs(const struct node *node)
{
    if (node->kind == NODE_CONTEXT)
        return NEEDS_VARIABLES;
    if (node->kind != NODE_CALL)
        return 0;
    if (strcmp(node->text, "measure") == 0 || strcmp(node->text, "measure_graph") == 0)
        return NEEDS_CALLS | NEEDS_RETURNS;
    return strcmp(node->text, "__argument") == 0 || strcmp(node->text, "__set_argument") == 0
               ? NEEDS_CALLS | NEEDS_VARIABLES
               : 0;
}

/* Pushes the bodies of the functions that the code calls, each once. */
static unsigned code_needs(struct sema *sema, const struct node *node, node_stack *pending)
{
    if (!node)
        return 0;
    AUTO_VEC definition_vec functions = {0};
    if (node->kind == NODE_CALL)
        library_functions(sema, node->text, node->span, &functions);
    VEC_EACH(each, &functions) {
        if ((*each)->visit != sema->visit)
            VEC_PUSH(pending, (*each)->function->body);
        (*each)->visit = sema->visit;
    }
    unsigned needs = own_needs(node);
    VEC_EACH(child, &node->children)
        needs |= code_needs(sema, *child, pending);
    return needs;
}

unsigned handler_needs(struct sema *sema, const struct probe_decl *probe, const struct derivation *derivation)
{
    AUTO_VEC node_stack pending = {0};
    VEC_PUSH(&pending, probe->body);
    for (; derivation->alias; derivation = derivation->outer) {
        VEC_PUSH(&pending, derivation->alias->body);
        VEC_PUSH(&pending, derivation->alias->epilogue);
    }
    sema->visit++;
    unsigned needs = 0;
    while (pending.count)
        needs |= code_needs(sema, pending.items[--pending.count], &pending);
    return needs;
}
