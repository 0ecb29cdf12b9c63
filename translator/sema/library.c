// SPDX-License-Identifier: GPL-2.0-only
/*
 * The names that the script and the library define. Code is in the file that its span names, even after an
 * alias has joined it to code from another. A library file is looked at no further until it is used.
 */
#include "sema/passes.h"

#include <stdlib.h>

static struct definition *define(struct sema *sema, struct table *table, const char *name,
                                 struct definition definition)
{
    definition.next = table_get(table, name);
    definition.order = sema->library.definition_count++;
    struct definition *added = arena_copy(sema->arena, &definition, sizeof(definition));
    table_set(sema->arena, table, name, added);
    return added;
}

static void define_global(struct sema *sema, struct unit *unit, struct global_decl *decl)
{
    const struct definition *latest = table_get(&sema->library.globals, decl->name);
    if (latest && latest->unit == unit) {
        diag_error(sema->diags, decl->span, D_DUPLICATE, "the global '%s' is declared twice", decl->name);
        diag_note(sema->diags, latest->global->span, "the first declaration is here");
        return;
    }
    struct variable *global = ARENA_NEW(sema->arena, struct variable);
    *global =
        (struct variable){.name = decl->name, .span = decl->span, .global = decl, .initial = decl->initial};
    define(sema, &sema->library.globals, decl->name,
           (struct definition){.unit = unit, .is_private = decl->is_private, .global = global});
}

static void define_alias(struct sema *sema, struct unit *unit, struct probe_decl *decl,
                         const struct probe_point *name)
{
    if (point_has_wildcard(name) || name->optional || name->condition) {
        diag_error(sema->diags, name->span, D_SYNTAX,
                   "the name of an alias cannot have '*', '?', '!' or 'if'");
        return;
    }
    struct alias *alias = ARENA_NEW(sema->arena, struct alias);
    *alias = (struct alias){unit, decl, name, .path = point_path(sema->arena, name, name->components.count)};
    alias->same_path = table_get(&sema->library.alias_paths, alias->path);
    table_set(sema->arena, &sema->library.alias_paths, alias->path, alias);
    VEC_PUSH_IN(sema->arena, &sema->library.aliases, alias);
}

static struct unit *index_script(struct sema *sema, struct script *script)
{
    struct unit *unit = ARENA_NEW(sema->arena, struct unit);
    unit->script = script;
    VEC_EACH(global, &script->globals)
        define_global(sema, unit, *global);
    VEC_EACH(function, &script->functions)
        define(
            sema, &sema->library.functions, (*function)->name,
            (struct definition){.unit = unit, .is_private = (*function)->is_private, .function = *function});
    VEC_EACH(probe, &script->probes)
        VEC_EACH(name, &(*probe)->alias_names)
            define_alias(sema, unit, *probe, name);
    return unit;
}

void library_index(struct sema *sema)
{
    VEC_EACH(script, &sema->input->library)
        index_script(sema, *script);
    library_use(sema, index_script(sema, sema->input->script));
}

void library_use(struct sema *sema, struct unit *unit)
{
    if (unit->is_used)
        return;
    unit->is_used = true;
    VEC_PUSH_IN(sema->arena, &sema->library.used, unit);
    VEC_EACH(code, &unit->script->embedded_c)
        diag_error(sema->diags, (*code)->span, D_UNSUPPORTED, "embedded C is not supported");
}

static bool is_own(const struct definition *definition, struct span from)
{
    return definition->unit->script->source == from.source;
}

static bool is_visible(const struct definition *definition, struct span from)
{
    return !definition->is_private || is_own(definition, from);
}

static bool in_library(const struct definition *definition)
{
    return definition->unit->script->source->is_library;
}

struct variable *library_global(struct sema *sema, const char *name, struct span from, bool in_function)
{
    /* A script's global must not capture a local of a library function that happens to have its name. */
    bool sees_script = !in_function || !span_in_library(from);
    struct definition *best = NULL;
    for (struct definition *each = table_get(&sema->library.globals, name); each; each = each->next)
        if (is_own(each, from) || (!best && is_visible(each, from) && (sees_script || in_library(each))))
            best = each;
    if (!best)
        return NULL;

    struct variable *global = best->global;
    if (!global->is_used) {
        global->is_used = true;
        global->index = sema->program->globals.count;
        VEC_PUSH_IN(sema->arena, &sema->program->globals, global);
        library_use(sema, best->unit);
    }
    return global;
}

bool only_script_declares(const struct sema *sema, const char *name, struct span from)
{
    const struct definition *global = table_get(&sema->library.globals, name);
    if (!global || global->unit->script != sema->input->script)
        return false;
    while ((global = global->next))
        if (is_visible(global, from))
            return false;
    return true;
}

static uint64_t priority_of(const struct definition *definition)
{
    const struct node *priority = definition->function->priority;
    return priority ? (uint64_t)priority->number : in_library(definition);
}

static int compare_priorities(const void *first, const void *second)
{
    const struct definition *a = *(struct definition *const *)first, *b = *(struct definition *const *)second;
    return ORDER(priority_of(a), priority_of(b)) ?: ORDER(in_library(a), in_library(b)) ?: ORDER(a->order, b->order);
}

void library_functions(struct sema *sema, const char *name, struct span from, definition_vec *found)
{
    struct definition *all = table_get(&sema->library.functions, name);
    /* A file's private function hides all others; the library's own, and the builtins, hide the script's from
     * the library. */
    bool has_private = false, library_has = all && builtin_find(name);
    for (struct definition *each = all; each; each = each->next) {
        has_private |= each->is_private && is_own(each, from);
        library_has |= in_library(each) && is_visible(each, from);
    }
    for (struct definition *each = all; each; each = each->next) {
        bool hidden =
            has_private ? !is_own(each, from) : library_has && span_in_library(from) && !in_library(each);
        if (is_visible(each, from) && !hidden)
            VEC_PUSH(found, each);
    }
    if (found->count)
        qsort(found->items, found->count, sizeof(struct definition *), compare_priorities);
}

void library_offer(const struct table *definitions, struct span from, struct speller *speller)
{
    TABLE_EACH(entry, definitions)
        if (is_visible(entry->value, from))
            speller_consider(speller, entry->key);
}
