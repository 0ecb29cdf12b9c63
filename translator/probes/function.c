// SPDX-License-Identifier: GPL-2.0-only
/* Entries and returns of kernel functions, found through the symbol table. */
#include "probes/deny.h"
#include "probes/family.h"
#include "probes/symbols.h"

#include <ctype.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>

enum {
    MOST_ACTIVE = 100000
};

/* Bits of a form's detail. */
enum {
    AT_RETURN = 1,
    ONLY_EXPORTED = 2,
    IN_ANY_MODULE = 4, /* where vmlinux has no such function */
};

struct search {
    const struct probe_request *request;
    struct probe_resolver *resolver;
    const struct node *name; /* the argument of function() */
    bool name_is_glob, module_is_glob;
    uint32_t max_active;

    const struct symbol_index *index;
    const char *module; /* NULL for vmlinux */

    size_t found, lone_parts;
    const char *first_lone_part;
    const char *first_unsafe, *unsafe_reason;
};

static bool name_matches(const struct search *search, const char *name)
{
    return search->name_is_glob ? fnmatch(search->name->text, name, 0) == 0
                                : strcmp(search->name->text, name) == 0;
}

static bool has_whole_function(const struct search *search, const struct symbol *part)
{
    for (const struct symbol *other = symbols_named(search->index, part->source_name); other;
         other = other->same_source_name)
        if (other->role == SYMBOL_FUNCTION && symbol_is_in(other, search->module))
            return true;
    return false;
}

/* Worded to follow the function's name; NULL if it can be probed. */
static const char *unsafe_reason(const struct search *search, const struct symbol *symbol)
{
    if (symbol->is_freed)
        return "runs only while the kernel boots, and its code is gone";
    if (search->index->is_loaded && target_forbids_kprobe(search->resolver->target, symbol->kernel))
        return "is on the kernel's kprobe blacklist";
    return deny_reason(search->module, symbol->source_name);
}

static void skip(struct search *search, const struct symbol *symbol, const char *reason)
{
    if (!search->first_unsafe) {
        search->first_unsafe = symbol->kernel->name;
        search->unsafe_reason = reason;
    }
    if (search->resolver->verbose)
        notice("not probing %s: it %s", symbol->kernel->name, reason);
}

/* The request, with the function's and the module's own names in place of patterns. */
static const char *exact_point(const struct search *search, const char *function)
{
    struct arena *arena = search->resolver->arena;
    struct probe_point point = {0};
    VEC_EACH(component, &search->request->point->components) {
        struct point_component exact = *component;
        if (component->argument && component->argument->kind == NODE_STRING) {
            const char *module = search->module ? search->module : "kernel";
            exact.argument = node_leaf(arena, NODE_STRING, component->span,
                                       component->argument == search->name ? function : module);
        }
        VEC_PUSH_IN(arena, &point.components, exact);
    }
    return point_text(arena, &point);
}

static void add_function(struct search *search, const struct symbol *symbol, const struct symbol *anchor)
{
    const struct kernel_symbol *kernel = symbol->kernel;
    enum place place = search->request->detail & AT_RETURN ? PLACE_RETURN : PLACE_ENTRY;
    struct site *site = request_add_site(search->request, place, PT_FAMILY_KPROBE);
    site->point = exact_point(search, kernel->name);
    site->variant = "function";
    site->from_wildcard = search->name_is_glob || search->module_is_glob;
    site->function = kernel->name;
    site->module = search->module;
    site->symbol = anchor->kernel->name;
    site->offset = (uint32_t)(kernel->address - anchor->kernel->address);
    site->max_active = search->max_active;
    site->has_namesake = symbol_has_namesake(search->index, symbol);
    /* One function may have several names, and must still count once. */
    if (search->index->is_loaded && kernel->address)
        site->identity = arena_printf(search->resolver->arena, "function %" PRIx64, kernel->address);
    else
        site->identity = arena_printf(search->resolver->arena, "function %s:%s",
                                      search->module ? search->module : "", kernel->name);
    search->found++;
}

static void consider(struct search *search, const struct symbol *symbol)
{
    if (symbol->role == SYMBOL_OTHER || !symbol_is_in(symbol, search->module))
        return;
    bool by_full_name = strchr(search->name->text, '.') && name_matches(search, symbol->kernel->name);
    if ((!by_full_name && !name_matches(search, symbol->source_name)) || symbol_is_label(symbol))
        return;
    if ((search->request->detail & ONLY_EXPORTED) && !isupper((unsigned char)symbol->kernel->type))
        return;
    /* f calls its part, so probing both would count one call twice. */
    bool stands_in = symbol->role == SYMBOL_PART && !by_full_name;
    if (stands_in && has_whole_function(search, symbol))
        return;

    const char *reason = unsafe_reason(search, symbol);
    const struct symbol *anchor =
        reason || search->resolver->listing ? symbol : symbols_anchor(search->index, symbol);
    if (!anchor)
        reason = search->index->is_loaded
                     ? "shares its name, and the addresses that tell them apart are not known"
                     : "shares its name, and can be told apart only once its module is loaded";
    if (reason) {
        skip(search, symbol, reason);
        return;
    }
    if (stands_in && !search->lone_parts++)
        search->first_lone_part = symbol->kernel->name;
    add_function(search, symbol, anchor);
}

static void search_module(struct search *search, const char *module, bool is_loaded)
{
    search->module = module;
    search->index = symbols_open(search->resolver, is_loaded ? NULL : module);
    if (!search->index)
        return;
    if (search->name_is_glob) {
        VEC_EACH(symbol, &search->index->symbols)
            consider(search, symbol);
        return;
    }
    for (const struct symbol *symbol = symbols_named(search->index, search->name->text); symbol;
         symbol = symbol->same_source_name)
        consider(search, symbol);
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
    const char *name = search->name->text;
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
    struct speller speller = speller_start(name);
    VEC_EACH(symbol, &search->index->symbols)
        if (symbol->role == SYMBOL_FUNCTION && !symbol->is_freed && symbol_is_in(symbol, search->module))
            speller_consider(&speller, symbol->source_name);
    resolver->miss.fix =
        "a function that is always inlined has no symbol; -l lists those that match a pattern";
    resolver_suggest(resolver, speller.best);
}

static void explain_miss(const struct search *search)
{
    struct probe_resolver *resolver = search->resolver;
    const struct node *name = search->name;
    if (search->first_unsafe) {
        resolver_miss(resolver, name->span, D_UNSAFE_FUNCTION, "%s cannot be probed: it %s",
                      search->first_unsafe, search->unsafe_reason);
        return;
    }
    bool in_one_module =
        search->module && !search->module_is_glob && !(search->request->detail & IN_ANY_MODULE);
    resolver_miss(resolver, name->span, D_NO_FUNCTION, "%s%s has no %sfunction %s'%s'",
                  in_one_module ? "the module " : "the kernel", in_one_module ? search->module : "",
                  search->request->detail & ONLY_EXPORTED ? "exported " : "",
                  search->name_is_glob ? "that matches " : "", name->text);
    if (!search->name_is_glob && !search->request->point->optional && !diag_saturated(resolver->diags))
        suggest_function(search);
}

static void warn_of_gaps(const struct search *search)
{
    struct diagnostics *diags = search->resolver->diags;
    if (search->resolver->listing)
        return;
    if (search->lone_parts == 1)
        diag_warning(diags, search->name->span, W_PARTIAL_FUNCTION,
                     "only the part %s is left of this function; calls that end before it are not seen",
                     search->first_lone_part);
    else if (search->lone_parts)
        diag_warning(
            diags, search->name->span, W_PARTIAL_FUNCTION,
            "%zu matches, such as %s, are only part of a function; calls that end before it are not seen",
            search->lone_parts, search->first_lone_part);
    if (search->first_unsafe && !search->name_is_glob)
        diag_warning(diags, search->name->span, W_PARTIAL_FUNCTION, "one %s is left out: it %s",
                     search->first_unsafe, search->unsafe_reason);
}

static void resolve_function(const struct probe_request *request)
{
    const struct point_component *module = request_component(request, "module");
    const struct point_component *max_active = request_component(request, "maxactive");
    const struct node *name = request_component(request, "function")->argument;
    if (strchr(name->text, '@')) {
        resolver_miss(request->resolver, name->span, D_UNSUPPORTED,
                      "naming a function by its source file is not supported yet");
        return;
    }
    int64_t active = 0;
    if (max_active && !request_number(request, max_active, 1, MOST_ACTIVE, &active))
        return;

    struct search search = {request, request->resolver, name, is_glob(name->text),
                            .max_active = (uint32_t)active};
    if (!module)
        search_module(&search, NULL, true);
    else if (!search_named_module(&search, module->argument))
        return;
    if (!search.found && (request->detail & IN_ANY_MODULE)) {
        search_loaded_modules(&search, "*");
        search.module = NULL;
    }
    if (search.found)
        warn_of_gaps(&search);
    else if (search.index)
        explain_miss(&search);
}

#define FUNCTION(start, detail)                                                                              \
    {start ".function(S)", resolve_function, detail}, {start ".function(S).call", resolve_function, detail}, \
        {start ".function(S).exported", resolve_function, (detail) | ONLY_EXPORTED},                         \
        {start ".function(S).return", resolve_function, (detail) | AT_RETURN},                               \
    {                                                                                                        \
        start ".function(S).return.maxactive(N)", resolve_function, (detail) | AT_RETURN                     \
    }

const struct probe_form function_forms[] = {
    FUNCTION("kernel", 0),
    FUNCTION("module(S)", 0),
    FUNCTION("kprobe", IN_ANY_MODULE),
    FUNCTION("kprobe.module(S)", 0),
    {0},
};
