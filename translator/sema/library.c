// SPDX-License-Identifier: GPL-2.0-only
/*
 * The names that the script and the library define. Code is in the file that its span names, even after an
 * alias has joined it to code from another. A library file is looked at no further until it is used.
 */
#include "sema/passes.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

struct outlined_name {
    struct unit *unit;
    struct outlined_name *next;
};

static void index_unit(struct sema *sema, struct unit *unit);

static void read_shipped(struct sema *sema, struct unit *unit)
{
    if (!unit->script &&
        (unit->script = parse_script(sema->input->syntax, sema->input->shipped.items[unit->rank])))
        index_unit(sema, unit);
}

static void read_definers(struct sema *sema, const char *name)
{
    for (const struct outlined_name *each = table_get(&sema->library.outlined, name); each; each = each->next)
        read_shipped(sema, each->unit);
}

static const char *first_word(struct sema *sema, const char *path)
{
    return arena_strndup(sema->arena, path, strcspn(path, "."));
}

struct definition *library_find(struct sema *sema, const struct table *definitions, const char *name)
{
    read_definers(sema, name);
    return table_get(definitions, name);
}

struct alias *library_aliases(struct sema *sema, const char *path)
{
    read_definers(sema, first_word(sema, path));
    return table_get(&sema->library.alias_paths, path);
}

void library_read_all(struct sema *sema)
{
    for (size_t i = 0; i < sema->input->shipped.count; i++)
        read_shipped(sema, &sema->library.shipped[i]);
}

void library_read_matching(struct sema *sema, const char *pattern)
{
    const char *word = first_word(sema, pattern);
    if (strchr(word, '*'))
        library_read_all(sema);
    else
        read_definers(sema, word);
}

static inline bool can_be_found(const struct sema *sema, const struct unit *unit, const char *name)
{
    const struct outlined_name *each = table_get(&sema->library.outlined, name);
    while (each && each->unit != unit)
        each = each->next;
    return each || unit->rank >= sema->input->shipped.count;
}

/* Files are read in any order, and the lists are kept in the order of their ranks. */
static void define(struct sema *sema, struct table *table, const char *name, struct definition definition)
{
    assert(can_be_found(sema, definition.unit, name));
    struct definition *first = table_get(table, name), **link = &first;
    while (*link && (*link)->unit->rank > definition.unit->rank)
        link = &(*link)->next;
    definition.next = *link;
    definition.order = sema->library.definition_count++;
    *link = arena_copy(sema->arena, &definition, sizeof(definition));
    table_set(sema->arena, table, name, first);
}

static void add_alias(struct sema *sema, struct alias *alias)
{
    assert(can_be_found(sema, alias->unit, first_word(sema, alias->path)));
    struct alias *first = table_get(&sema->library.alias_paths, alias->path), **link = &first;
    while (*link && (*link)->unit->rank > alias->unit->rank)
        link = &(*link)->same_path;
    alias->same_path = *link;
    *link = alias;
    table_set(sema->arena, &sema->library.alias_paths, alias->path, first);

    const __auto_type all = &sema->library.aliases;
    VEC_PUSH_IN(sema->arena, all, alias);
    size_t place = all->count - 1;
    for (; place && all->items[place - 1]->unit->rank > alias->unit->rank; place--)
        all->items[place] = all->items[place - 1];
    all->items[place] = alias;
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
    add_alias(sema, alias);
}

static void index_unit(struct sema *sema, struct unit *unit)
{
    const struct script *script = unit->script;
    VEC_EACH(global, &script->globals)
        define_global(sema, unit, *global);
    VEC_EACH(function, &script->functions)
        define(
            sema, &sema->library.functions, (*function)->name,
            (struct definition){.unit = unit, .is_private = (*function)->is_private, .function = *function});
    VEC_EACH(probe, &script->probes)
        VEC_EACH(name, &(*probe)->alias_names)
            define_alias(sema, unit, *probe, name);
}

static struct unit *index_script(struct sema *sema, struct script *script)
{
    struct unit *unit = ARENA_NEW(sema->arena, struct unit);
    *unit = (struct unit){.rank = sema->library.unit_count++, .script = script};
    index_unit(sema, unit);
    return unit;
}

static void outline_shipped(struct sema *sema, const struct source *source)
{
    struct library *library = &sema->library;
    struct unit *unit = &library->shipped[library->unit_count];
    unit->rank = library->unit_count++;
    const string_vec names = outline_names(sema->arena, source);
    VEC_EACH(name, &names) {
        const struct outlined_name added = {unit, table_get(&library->outlined, *name)};
        table_set(sema->arena, &library->outlined, *name, arena_copy(sema->arena, &added, sizeof(added)));
    }
}

void library_index(struct sema *sema)
{
    sema->library.shipped = ARENA_ARRAY(sema->arena, struct unit, sema->input->shipped.count);
    VEC_EACH(source, &sema->input->shipped)
        outline_shipped(sema, *source);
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
    for (struct definition *each = library_find(sema, &sema->library.globals, name); each; each = each->next)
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

bool only_script_declares(struct sema *sema, const char *name, struct span from)
{
    const struct definition *global = library_find(sema, &sema->library.globals, name);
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
    const int order = ORDER(priority_of(a), priority_of(b)) ?: ORDER(in_library(a), in_library(b));
    return order ?: ORDER(a->unit->rank, b->unit->rank) ?: ORDER(a->order, b->order);
}

void library_functions(struct sema *sema, const char *name, struct span from, definition_vec *found)
{
    struct definition *all = library_find(sema, &sema->library.functions, name);
    /* A file's private function hides all others; the library's own, and the builtins, hide the script's from
     * the library. */
    bool has_private = false, library_has = all && builtin_find(name);
    for (struct definition *each = all; each; each = each->next) {
        has_private |= each->is_private && is_own(each, from);
        /* pmtap's own function states a priority where it is a default for the script to replace. */
        const bool is_default = each->function->priority && span_is_shipped(each->function->span);
        library_has |= in_library(each) && is_visible(each, from) && !is_default;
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

void library_offer(struct sema *sema, const struct table *definitions, struct span from,
                   struct speller *speller)
{
    library_read_all(sema);
    TABLE_EACH(entry, definitions)
        if (is_visible(entry->value, from))
            speller_consider(speller, entry->key);
}
