// SPDX-License-Identifier: GPL-2.0-only
/* What a chain of "->" and "[]" starts from: $name, or one of the operators that know C's types. */
#include "sema/lowering.h"

#include <string.h>

typedef VEC(const char *) module_vec; /* NULL for vmlinux */

const struct cvariable *frame_variable(struct sema *sema, const struct site *site, const char *name)
{
    VEC_EACH(variable, &site_frame(&sema->resolver, site)->variables)
        if (strcmp(variable->name, name) == 0)
            return variable;
    return NULL;
}

/* The site's own module, and then vmlinux. */
static module_vec modules_in_scope(const struct specialiser *specialiser)
{
    module_vec modules = {0};
    if (specialiser->site && specialiser->site->module)
        VEC_PUSH_IN(specialiser->sema->arena, &modules, specialiser->site->module);
    if (!specialiser->site || specialiser->site->family != PT_FAMILY_PROCESS)
        VEC_PUSH_IN(specialiser->sema->arena, &modules, NULL);
    return modules;
}

/* From "a:b:kernel<linux/a.h>". The headers are for find_in_headers. */
static module_vec modules_of(const struct specialiser *specialiser, const struct node *call, size_t index)
{
    if (index >= call->children.count)
        return modules_in_scope(specialiser);
    struct sema *sema = specialiser->sema;
    module_vec modules = {0};
    char *list = arena_strdup(sema->arena, node_child(call, index)->text);
    for (char *word; (word = strsep(&list, ":"));) {
        const char *module;
        if (module_find(&sema->resolver, strsep(&word, "<"), &module))
            VEC_PUSH_IN(sema->arena, &modules, module);
    }
    return modules;
}

static struct object refuse_modules(struct sema *sema, const struct node *list)
{
    return object_refuse(sema, list->span, D_NO_MODULE, "no module '%s' is loaded or installed", list->text);
}

static struct lookup find_in_modules(struct sema *sema, const module_vec *modules, enum name_space space,
                                     const char *name)
{
    struct lookup found = {0};
    for (size_t i = 0; i < modules->count && !found.type && !found.is_ambiguous; i++)
        found = debuginfo_find(sema->resolver.debuginfo, modules->items[i], space, name);
    return found;
}

static struct object enumerator_object(struct sema *sema, struct span span, const struct lookup *found)
{
    return (struct object){found->type, span, .value = build_constant(sema, span, found->value)};
}

/* False if nothing has the name. */
static bool find_global(const struct specialiser *specialiser, const module_vec *modules,
                        struct global_request request, struct object *object)
{
    struct sema *sema = specialiser->sema;
    struct cvariable *variable = ARENA_NEW(sema->arena, struct cvariable);
    struct probe_miss miss = {0};
    request.site = specialiser->site;
    VEC_EACH(module, modules) {
        request.module = *module;
        if (globals_find(&sema->resolver, &request, variable, &miss)) {
            *object = object_of_variable(sema, object->span, variable);
            object->untyped_name = request.name;
            object->untyped_module = *module;
            return true;
        }
        if (miss.message) {
            *object = object_refused(sema, object->span, miss);
            return true;
        }
    }
    return false;
}

static struct object root_return(const struct specialiser *specialiser, struct span span)
{
    struct sema *sema = specialiser->sema;
    const struct site *site = specialiser->site;
    if (site->place != PLACE_RETURN || specialiser->at_entry)
        return object_refuse(sema, span, D_CONTEXT,
                             "$return can be used only in a .return probe, outside @entry");
    const struct site_frame *frame = site_frame(&sema->resolver, site);
    if (frame->result.type)
        return object_of_variable(sema, span, &frame->result);
    return frame->miss.message
               ? object_refused(sema, span, frame->miss)
               : object_refuse(sema, span, D_NO_VARIABLE, "%s returns no value", site->function);
}

static struct object refuse_name(struct sema *sema, const struct site *site, const struct node *node)
{
    const struct site_frame *frame = site_frame(&sema->resolver, site);
    string_vec names = {0};
    if (frame->result.type)
        VEC_PUSH_IN(sema->arena, &names, frame->result.name);
    VEC_EACH(variable, &frame->variables)
        VEC_PUSH_IN(sema->arena, &names, variable->name);
    const char *fix = arena_printf(sema->arena, "those that it has: %s", list_names(sema, "$", &names));
    if (!frame->has_locals)
        fix = arena_printf(sema->arena, "%s. A local needs DWARF: %s", fix,
                           debuginfo_dwarf_advice(sema->resolver.debuginfo, site->module));
    return object_advise(
        object_refuse(sema, node->span, D_NO_VARIABLE, "%s has no variable %s", site->point, node->text),
        fix);
}

struct object root_context(const struct specialiser *specialiser, const struct node *node)
{
    struct sema *sema = specialiser->sema;
    const struct site *site = specialiser->site;
    const char *name = node->text + 1;
    if (!site)
        return object_advise(object_refuse(sema, node->span, D_CONTEXT,
                                           "%s can be used only in a probe's handler", node->text),
                             "pass it to the function as an argument");
    if (strcmp(name, "return") == 0)
        return root_return(specialiser, node->span);
    const struct cvariable *variable = frame_variable(sema, site, name);
    if (variable) {
        struct object object = object_of_variable(sema, node->span, variable);
        bool is_copy = site_text(site)->code && site_text(site)->code->is_entry;
        return object.refused && is_copy
                   ? object_advise(object,
                                   "test it with @defined, or leave out the inlined copies with .call")
                   : object;
    }
    /* An unknown parameter could be hiding any global. */
    const struct site_frame *frame = site_frame(&sema->resolver, site);
    if (frame->miss.message)
        return object_refused(sema, node->span, frame->miss);
    if (!site->function)
        return refuse_name(sema, site, node);

    module_vec modules = modules_in_scope(specialiser);
    struct object global = {.span = node->span};
    if (find_global(specialiser, &modules, (struct global_request){.name = name, .is_implied = true},
                    &global))
        return global;
    struct lookup enumerator = find_in_modules(sema, &modules, NAMES_OF_ENUMERATORS, name);
    /* Without the function's own source file to go by, a small word is more likely a local. */
    return enumerator.type && name[strcspn(name, "abcdefghijklmnopqrstuvwxyz")] == '\0'
               ? enumerator_object(sema, node->span, &enumerator)
               : refuse_name(sema, site, node);
}

static struct object lower_var(const struct specialiser *specialiser, struct node *call)
{
    struct sema *sema = specialiser->sema;
    char *file = arena_strdup(sema->arena, node_child(call, 0)->text);
    const char *name = strsep(&file, "@");
    module_vec modules = modules_of(specialiser, call, 1);
    if (!modules.count)
        return refuse_modules(sema, node_child(call, 1));
    struct object global = {.span = call->span};
    if (find_global(specialiser, &modules, (struct global_request){name, .file = file}, &global))
        return global;
    global = object_refuse(sema, call->span, D_NO_VARIABLE, "there is no variable '%s'",
                           node_child(call, 0)->text);
    if (target_config(sema->resolver.target, "CONFIG_KALLSYMS_ALL"))
        return global;
    return object_advise(
        global, arena_printf(sema->arena, "without CONFIG_KALLSYMS_ALL, only DWARF has variables: %s",
                             debuginfo_dwarf_advice(sema->resolver.debuginfo, modules.items[0])));
}

static struct object refuse_type(struct sema *sema, const module_vec *modules, const struct node *name)
{
    struct debuginfo *info = sema->resolver.debuginfo;
    if (!debuginfo_describes(info, modules->items[0]))
        return object_advise(object_refuse(sema, name->span, D_NEEDS_DWARF,
                                           "the type '%s' needs DWARF: %s has no BTF", name->text,
                                           modules->items[0] ? modules->items[0] : "the kernel"),
                             debuginfo_dwarf_advice(info, modules->items[0]));
    const char *space = strrchr(name->text, ' ');
    struct speller speller = speller_start(space ? space + 1 : name->text);
    /* The library asks for types that only some kernels have, and is not helped by a spelling. */
    if (!span_in_library(name->span) && diag_may_search(sema->diags, name->span))
        for (size_t i = 0; i < modules->count; i++)
            debuginfo_offer_types(info, modules->items[i], &speller);
    return object_advise(object_refuse(sema, name->span, D_NO_TYPE, "there is no type '%s'", name->text),
                         speller.best
                             ? arena_printf(sema->arena, "did you mean '%s'?", speller.best)
                             : "for a module's type, name the module: @cast(VALUE, \"NAME\", \"MODULE\")");
}

/* From "<a.h><b.h>". NULL if it is not of that form. */
static const char *include_lines(struct arena *arena, const char *headers)
{
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./+-";
    const char *lines = "";
    for (int length; *headers; headers += length) {
        length = 2 + (int)strspn(headers + 1, allowed);
        if (headers[0] != '<' || headers[length - 1] != '>')
            return NULL;
        lines = arena_printf(arena, "%s#include %.*s\n", lines, length, headers);
    }
    return lines;
}

/*
 * Looks in each "kernel<a.h>" of the list, or in each "<a.h>", which is a program's header. Sets `*fault` if
 * one does not compile.
 */
static struct lookup find_in_headers(struct sema *sema, const struct node *call, bool of_kernel,
                                     const char **fault)
{
    const struct header_compiler *compiler = &sema->input->header_compiler;
    const char *start = of_kernel ? "kernel<" : "<";
    char *list = call->children.count > 2 && compiler->compile
                     ? arena_strdup(sema->arena, node_child(call, 2)->text)
                     : NULL;
    struct lookup found = {0};
    for (const char *word; !found.type && (word = strsep(&list, ":"));) {
        const char *lines =
            strncmp(word, start, strlen(start)) ? NULL : include_lines(sema->arena, strchr(word, '<'));
        if (!lines)
            continue;
        const char *outcome = table_get(&sema->header_faults, word), *path = NULL;
        if (!outcome) {
            struct error *error = compiler->compile(compiler->context, of_kernel, lines, &path);
            outcome = arena_strdup(sema->arena, error ? error->message : "");
            table_set(sema->arena, &sema->header_faults, word, (char *)outcome);
            if (!error)
                debuginfo_add_types(sema->resolver.debuginfo, word, path);
            error_free(error);
        }
        if (*outcome)
            *fault = outcome;
        else
            found = debuginfo_find(sema->resolver.debuginfo, word, NAMES_OF_TYPES, node_child(call, 1)->text);
    }
    return found;
}

static struct object lower_cast(const struct specialiser *specialiser, struct node *call)
{
    struct sema *sema = specialiser->sema;
    const struct node *name = node_child(call, 1);
    module_vec modules = modules_of(specialiser, call, 2);
    if (!modules.count)
        return refuse_modules(sema, node_child(call, 2));
    /* Compiling a kernel's header takes seconds, and BTF has nearly all of their types. */
    const char *fault = NULL;
    struct lookup found = find_in_headers(sema, call, false, &fault);
    if (!found.type)
        found = find_in_modules(sema, &modules, NAMES_OF_TYPES, name->text);
    if (!found.type) {
        const struct lookup declared = find_in_headers(sema, call, true, &fault);
        found = declared.type ? declared : found;
    }
    if (!found.type && fault)
        return object_advise(object_refuse(sema, node_child(call, 2)->span, D_NO_TYPE,
                                           "there is no type '%s', and this header does not compile",
                                           name->text),
                             fault);
    if (found.is_ambiguous)
        return object_refuse(sema, name->span, D_NO_TYPE, "several different types are named '%s'",
                             name->text);
    if (!found.type)
        return refuse_type(sema, &modules, name);
    /* The sum keeps the operand a number, and apart from the cast's type. */
    struct node *pointer = build_operation(sema, specialise_node(specialiser, node_child(call, 0)), OP_ADD,
                                           build_constant(sema, call->span, 0));
    bool names_pointer = found.type->kind == CTYPE_TYPEDEF && ctype_plain(found.type)->kind == CTYPE_POINTER;
    return (struct object){names_pointer ? found.type : ctype_pointer_to(sema->arena, found.type), call->span,
                           .value = pointer};
}

static struct object lower_enumerator(const struct specialiser *specialiser, struct node *call)
{
    struct sema *sema = specialiser->sema;
    const char *name = node_child(call, 0)->text;
    module_vec modules = modules_of(specialiser, call, 1);
    struct lookup found = find_in_modules(sema, &modules, NAMES_OF_ENUMERATORS, name);
    if (found.type)
        return enumerator_object(sema, call->span, &found);
    if (found.is_ambiguous)
        return object_refuse(sema, call->span, D_NO_VARIABLE, "the enumerator '%s' has several values", name);
    return object_advise(
        object_refuse(sema, call->span, D_NO_VARIABLE, "there is no enumerator '%s'", name),
        "a macro leaves no trace in BTF or DWARF, and without -g @const knows only the common ones");
}

static struct object lower_constant(const struct specialiser *specialiser, struct node *call)
{
    struct lookup found = {.type = &ctype_long};
    if (macro_find(specialiser->sema->resolver.target, node_child(call, 0)->text, &found.value))
        return enumerator_object(specialiser->sema, call->span, &found);
    struct sema *sema = specialiser->sema;
    const struct object enumerator = lower_enumerator(specialiser, call);
    /* The library asks for names that only some kernels have, so it cannot leave them to the compiler. */
    if (!enumerator.refused || !guru_allows(sema, call->span) || span_is_shipped(call->span))
        return enumerator;
    const char *code = arena_printf(sema->arena, "%s /* pure */", node_child(call, 0)->text);
    return (struct object){&ctype_long, call->span,
                           .value = node_leaf(sema->arena, NODE_EMBEDDED_C, call->span, code)};
}

static const struct typed_operator {
    const char *name;
    size_t first_literal; /* this argument and those after it are strings */
    struct object (*lower)(const struct specialiser *specialiser, struct node *call);
} operators[] = {
    {"@cast", 1, lower_cast},
    {"@var", 0, lower_var},
    {"@enum", 0, lower_enumerator},
    {"@const", 0, lower_constant},
};

static const struct typed_operator *operator_of(const struct node *node)
{
    for (size_t i = 0; node->kind == NODE_CALL && node->text[0] == '@' && i < COUNT_OF(operators); i++)
        if (strcmp(operators[i].name, node->text) == 0)
            return &operators[i];
    return NULL;
}

bool is_typed_operator(const struct node *node)
{
    return operator_of(node) != NULL;
}

struct object root_operator(const struct specialiser *specialiser, struct node *call)
{
    const struct typed_operator *row = operator_of(call);
    size_t least = row->first_literal + 1, count = call->children.count;
    if (count != least && count != least + 1)
        return object_refuse(specialiser->sema, call->span, D_ARG_COUNT,
                             "%s takes %zu to %zu arguments, not %zu", call->text, least, least + 1, count);
    for (size_t i = row->first_literal; i < count; i++)
        if (node_child(call, i)->kind != NODE_STRING)
            return object_refuse(specialiser->sema, node_child(call, i)->span, D_NOT_LITERAL,
                                 "this argument of %s must be a literal string", call->text);
    return row->lower(specialiser, call);
}
