// SPDX-License-Identifier: GPL-2.0-only
/* The modules that a search goes through, and what is said when it finds nothing, or less than all. */
#include "probes/search.h"

#include <fnmatch.h>
#include <string.h>

bool search_start(struct search *search, const struct probe_request *request, const char *component)
{
    const struct point_component *max_active = request_component(request, "maxactive");
    const struct node *argument = request_component(request, component)->argument;
    int64_t active = 0;
    if (max_active && !request_number(request, max_active, 1, PT_MAX_ACTIVE, &active))
        return false;
    *search = (struct search){request, request->resolver, argument, .max_active = (uint32_t)active};
    if (!code_pattern_parse(request->resolver->arena, argument->text, &search->pattern)) {
        diag_error(request->resolver->diags, argument->span, D_POINT_ARGUMENT,
                   "expected FUNCTION@FILE, and perhaps lines such as :12, :12-20,31, :* or +2");
        return false;
    }
    search->is_wide = is_glob(argument->text);
    request->resolver->searched_widely = search->is_wide;
    search->needs_dwarf = search->pattern.file ? "naming a source file" : NULL;
    return true;
}

bool search_wants(const struct search *search, const struct instance *instance)
{
    const struct code_pattern *pattern = &search->pattern;
    bool has_line = !pattern->lines.count;
    for (size_t i = 0; i < pattern->lines.count; i++) {
        struct line_range range = code_pattern_range(pattern, i, instance->line);
        has_line |= range.first < instance->end_line && range.last >= instance->line;
    }
    return has_line && (!pattern->file || code_file_matches(pattern->file, instance->file));
}

const char *search_source_name(const struct search *search, const struct instance *instance, unsigned line)
{
    return arena_printf(search->resolver->arena, "%s@%s:%u", instance->name, instance->file, line);
}

const char *search_point(const struct search *search, const char *function, const char *last)
{
    struct arena *arena = search->resolver->arena;
    struct probe_point point = {0};
    VEC_EACH(component, &search->request->point->components) {
        struct point_component exact = *component;
        const char *text = NULL;
        if (component->argument == search->argument)
            text = function;
        else if (strcmp(component->name, "module") == 0)
            text = search->module ? search->module : "kernel";
        else if (strcmp(component->name, "label") == 0)
            text = last;
        else if (strncmp(component->name, "callee", strlen("callee")) == 0)
            exact.name = "callee", text = last;
        if (text)
            exact.argument = node_leaf(arena, NODE_STRING, component->span, text);
        VEC_PUSH_IN(arena, &point.components, exact);
    }
    return point_text(arena, &point);
}

static void search_module(struct search *search, const char *module, bool is_loaded)
{
    struct probe_resolver *resolver = search->resolver;
    search->module = module;
    search->index = symbols_open(resolver, is_loaded ? NULL : module);
    if (!search->index)
        return;
    search->dwarf =
        debuginfo_dwarf(resolver->debuginfo, module, search->needs_dwarf ? DWARF_NEEDED : DWARF_IF_INSTALLED);
    search->saw_dwarf |= search->dwarf != NULL;
    if (search->dwarf || !search->needs_dwarf)
        search->scan(search);
}

static void search_loaded_modules(struct search *search, const char *pattern)
{
    VEC_EACH(module, target_loaded_modules(search->resolver->target))
        if (fnmatch(pattern, *module, 0) == 0)
            search_module(search, *module, true);
}

static void miss_module(struct search *search, const struct node *argument, const char *name)
{
    struct speller speller = speller_start(name);
    VEC_EACH(module, target_loaded_modules(search->resolver->target))
        speller_consider(&speller, *module);
    resolver_miss(search->resolver, argument->span, D_NO_MODULE, "no module '%s' is %s", name,
                  is_glob(name) ? "loaded" : "loaded or installed");
    resolver_suggest(search->resolver, speller.best);
}

/* False if there is no such module. */
static bool search_named_module(struct search *search, const struct node *argument)
{
    const char *name = module_name(search->resolver->arena, argument->text);
    search->module_is_glob = is_glob(name);
    if (search->module_is_glob) {
        search_loaded_modules(search, name);
    } else if (strcmp(name, "kernel") == 0) {
        search_module(search, NULL, true);
    } else {
        enum module_presence presence = target_module_presence(search->resolver->target, name);
        if (presence != MODULE_UNKNOWN)
            search_module(search, name, presence == MODULE_LOADED);
        if (presence == MODULE_INSTALLED && search->found)
            warn_module_not_loaded(search->resolver, argument->span, name);
    }
    if (!search->index)
        miss_module(search, argument, name);
    return search->index != NULL;
}

static void suggest_function(const struct search *search)
{
    struct probe_resolver *resolver = search->resolver;
    const char *name = search->pattern.function;
    for (const struct symbol *other = symbols_named(search->index, name); other;
         other = other->same_source_name) {
        if (other->role != SYMBOL_FUNCTION || symbol_is_in(other, search->module))
            continue;
        const char *module = other->kernel->module;
        resolver->miss.fix =
            module ? arena_printf(resolver->arena, "write module(\"%s\").function(\"%s\")", module, name)
                   : arena_printf(resolver->arena, "write kernel.function(\"%s\")", name);
        return;
    }
    /* Scripts from before Linux 4.17 name a system call's function, which now takes only the registers. */
    if (strncasecmp(name, "sys_", 4) == 0 && !search->module) {
        resolver->miss.fix = arena_printf(resolver->arena, "for a system call, write syscall.%s", name + 4);
        return;
    }
    struct speller speller = speller_start(name);
    VEC_EACH(symbol, &search->index->symbols)
        if (symbol->role == SYMBOL_FUNCTION && !symbol->is_freed && symbol_is_in(symbol, search->module))
            speller_consider(&speller, symbol->source_name);
    resolver->miss.fix =
        search->saw_dwarf ? "-l lists the functions that match a pattern"
                          : arena_printf(resolver->arena, "a function that is always inlined needs DWARF: %s",
                                         debuginfo_dwarf_advice(resolver->debuginfo, search->module));
    resolver_suggest(resolver, speller.best);
}

static void explain_miss(struct search *search)
{
    struct probe_resolver *resolver = search->resolver;
    const struct node *name = search->argument;
    if (search->needs_dwarf && !search->saw_dwarf) {
        resolver_miss(resolver, name->span, D_NEEDS_DWARF, "%s needs DWARF", search->needs_dwarf);
        resolver->miss.fix = debuginfo_dwarf_advice(resolver->debuginfo, search->module);
        return;
    }
    if (search->first_unsafe) {
        resolver_miss(resolver, name->span, D_UNSAFE_FUNCTION, "%s cannot be probed: it %s",
                      search->first_unsafe, search->unsafe_reason);
        return;
    }
    if (search->functions_matched) {
        search->explain(search);
        return;
    }
    bool in_one_module =
        search->module && !search->module_is_glob && !(search->request->detail & IN_ANY_MODULE);
    resolver_miss(resolver, name->span, D_NO_FUNCTION, "%s%s has no %sfunction %s'%s'",
                  in_one_module ? "the module " : "the kernel", in_one_module ? search->module : "",
                  search->request->detail & ONLY_EXPORTED ? "exported " : "",
                  search->is_wide ? "that matches " : "", name->text);
    if (search->pattern.file)
        resolver->miss.fix = "-l with function(\"NAME@*\") shows the file and the line of a function";
    else if (!search->is_wide && !search->request->point->optional &&
             diag_may_search(resolver->diags, name->span))
        suggest_function(search);
}

static void warn_of_gaps(const struct search *search)
{
    struct diagnostics *diags = search->resolver->diags;
    if (search->resolver->listing)
        return;
    if (search->lone_parts == 1)
        diag_warning(diags, search->argument->span, W_PARTIAL_FUNCTION,
                     "only the part %s is left of this function; calls that end before it are not seen",
                     search->first_lone_part);
    else if (search->lone_parts)
        diag_warning(
            diags, search->argument->span, W_PARTIAL_FUNCTION,
            "%zu matches, such as %s, are only part of a function; calls that end before it are not seen",
            search->lone_parts, search->first_lone_part);
    if (search->skipped_parts)
        diag_warning(
            diags, search->argument->span, W_PARTIAL_FUNCTION,
            "calls that go straight to %s%s are not seen, since the handler reads the function's variables",
            search->first_skipped_part, search->skipped_parts > 1 ? " or another part" : "");
    if (search->first_unsafe && !search->is_wide)
        diag_warning(diags, search->argument->span, W_PARTIAL_FUNCTION, "one %s is left out: it %s",
                     search->first_unsafe, search->unsafe_reason);
}

void search_run(struct search *search)
{
    const struct point_component *module = request_component(search->request, "module");
    if (!module)
        search_module(search, NULL, true);
    else if (!search_named_module(search, module->argument))
        return;
    if (!search->found && (search->request->detail & IN_ANY_MODULE)) {
        search_loaded_modules(search, "*");
        search->module = NULL;
    }
    if (search->found)
        warn_of_gaps(search);
    else if (search->index)
        explain_miss(search);
}
