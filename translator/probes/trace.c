// SPDX-License-Identifier: GPL-2.0-only
/* Tracepoints. The symbol table has them all; only tracefs, which root alone can read, has their systems. */
#include "base/file.h"
#include "probes/family.h"
#include "probes/variables.h"

#include <fnmatch.h>
#include <string.h>

struct tracepoint {
    const char *name, *module;
    string_vec *systems; /* NULL if no event is known by its name */
};

struct tracepoint_list {
    VEC(struct tracepoint) all;
    struct table systems; /* name -> string_vec */
};

/* Each line is "SYSTEM:NAME". */
static void read_systems(struct probe_resolver *resolver, struct table *systems)
{
    static const char *const folders[] = {"tracing", "debug/tracing"};
    struct arena *arena = resolver->arena;
    char *text = NULL;
    for (size_t i = 0; i < COUNT_OF(folders) && !(text && *text); i++)
        text = file_read_value(arena, arena_printf(arena, "%s/sys/kernel/%s/available_events",
                                                   resolver->target->root, folders[i]));
    for (char *name; (name = strsep(&text, "\n"));) {
        const char *system = strsep(&name, ":");
        if (!name)
            continue;
        if (!table_get(systems, name))
            table_set(arena, systems, name, ARENA_NEW(arena, string_vec));
        VEC_PUSH_IN(arena, (string_vec *)table_get(systems, name), system);
    }
}

static struct tracepoint_list *list_tracepoints(struct probe_resolver *resolver, const char *unloaded_module)
{
    const char *key = unloaded_module ? unloaded_module : "";
    struct tracepoint_list *list = table_get(&resolver->tracepoint_lists, key);
    if (list)
        return list;
    list = ARENA_NEW(resolver->arena, struct tracepoint_list);
    table_set(resolver->arena, &resolver->tracepoint_lists, key, list);
    const kernel_symbol_vec *symbols = NULL;
    if (!resolver_check(resolver, unloaded_module
                                      ? target_module_symbols(resolver->target, unloaded_module, &symbols)
                                      : target_symbols(resolver->target, &symbols)))
        return list;
    read_systems(resolver, &list->systems);
    VEC_EACH(symbol, symbols) {
        if (strncmp(symbol->name, TRACEPOINT_CALLER, strlen(TRACEPOINT_CALLER)) != 0 ||
            strchr(symbol->name, '.'))
            continue;
        const char *name = symbol->name + strlen(TRACEPOINT_CALLER);
        VEC_PUSH_IN(resolver->arena, &list->all,
                    (struct tracepoint){name, symbol->module, table_get(&list->systems, name)});
    }
    return list;
}

struct tracepoint_search {
    const struct probe_request *request;
    const struct node *argument;
    const char *system, *name, *module; /* patterns; NULL for any */
    bool knows_systems;
};

/* "" where none is known, and NULL if the tracepoint is not in the system that was asked for. */
static const char *matching_system(const struct tracepoint_search *search,
                                   const struct tracepoint *tracepoint)
{
    if (tracepoint->systems) {
        VEC_EACH(system, tracepoint->systems)
            if (!search->system || fnmatch(search->system, *system, 0) == 0)
                return *system;
        return NULL;
    }
    if (!search->system || strcmp(search->system, "*") == 0)
        return "";
    /* A whole name is unique, so its system adds nothing. */
    return !search->knows_systems && !is_glob(search->name) ? is_glob(search->system) ? "" : search->system
                                                            : NULL;
}

static void add_tracepoint(const struct tracepoint_search *search, const struct tracepoint *tracepoint,
                           const char *system)
{
    struct arena *arena = search->request->resolver->arena;
    struct site *site = request_add_site(search->request, PLACE_TRACEPOINT, PT_FAMILY_TRACEPOINT);
    site->point =
        arena_printf(arena, "%s.trace(\"%s%s%s\")",
                     search->module ? arena_printf(arena, "module(\"%s\")", tracepoint->module) : "kernel",
                     system, *system ? ":" : "", tracepoint->name);
    site->identity = arena_printf(arena, "tracepoint %s", tracepoint->name);
    site->variant = "tracepoint";
    site->from_wildcard = is_glob(search->name);
    site->tracepoint.name = tracepoint->name;
    site->tracepoint.system = system;
    site->module = tracepoint->module;
    if (search->request->resolver->needs_calls)
        site_frame(search->request->resolver, site);
}

static void explain_miss(const struct tracepoint_search *search, const struct tracepoint_list *list)
{
    struct probe_resolver *resolver = search->request->resolver;
    resolver_miss(resolver, search->argument->span, D_NO_TRACEPOINT, "%s has no tracepoint %s'%s'",
                  search->module ? "the module" : "the kernel",
                  is_glob(search->argument->text) ? "that matches " : "", search->argument->text);
    if (search->request->point->optional)
        return;
    if (search->system && !search->knows_systems && is_glob(search->name)) {
        resolver->miss.fix = "a pattern within a system needs tracefs, which only root can read";
        return;
    }
    if (!diag_may_search(resolver->diags, search->argument->span))
        return;
    struct speller speller = speller_start(search->name);
    VEC_EACH(tracepoint, &list->all) {
        speller_consider(&speller, tracepoint->name);
        if (tracepoint->systems && !search->module && strcmp(tracepoint->name, search->name) == 0) {
            resolver_suggest(resolver, arena_printf(resolver->arena, "%s:%s", tracepoint->systems->items[0],
                                                    tracepoint->name));
            return;
        }
    }
    resolver_suggest(resolver, speller.best);
}

/* Not a miss, which a wildcard would pass over in silence. */
static void refuse_under_kcfi(const struct probe_request *request, const struct node *argument)
{
    struct diagnostics *diags = request->resolver->diags;
    diag_error(diags, argument->span, D_UNSUPPORTED,
               "this kernel has kCFI, under which pmtap cannot probe a tracepoint");
    diag_fix(diags, "probe the function that holds it");
}

static void resolve_tracepoint(const struct probe_request *request)
{
    struct probe_resolver *resolver = request->resolver;
    const struct point_component *module = request_component(request, "module");
    struct tracepoint_search search = {request, .argument = request_component(request, "trace")->argument};
    const char *text = search.argument->text, *colon = strchr(text, ':');
    search.system = colon ? arena_strndup(resolver->arena, text, (size_t)(colon - text)) : NULL;
    search.name = colon ? colon + 1 : text;
    search.module = module ? module_name(resolver->arena, module->argument->text) : NULL;

    bool is_unloaded = module && target_module_presence(resolver->target, search.module) == MODULE_INSTALLED;
    const struct tracepoint_list *list = list_tracepoints(resolver, is_unloaded ? search.module : NULL);
    search.knows_systems = list->systems.count && !is_unloaded;
    size_t before = request->sites->count;
    VEC_EACH(tracepoint, &list->all) {
        if (fnmatch(search.name, tracepoint->name, 0) != 0 ||
            (module && (!tracepoint->module || fnmatch(search.module, tracepoint->module, 0) != 0)))
            continue;
        const char *system = matching_system(&search, tracepoint);
        if (system)
            add_tracepoint(&search, tracepoint, system);
    }
    if (request->sites->count == before)
        explain_miss(&search, list);
    else if (target_has_kcfi(resolver->target) && !resolver->listing)
        refuse_under_kcfi(request, search.argument);
    else if (is_unloaded)
        warn_module_not_loaded(resolver, module->argument->span, search.module);
}

const struct probe_form tracepoint_forms[] = {
    {"kernel.trace(S)", resolve_tracepoint, 0},
    {"module(S).trace(S)", resolve_tracepoint, 0},
    {0},
};
