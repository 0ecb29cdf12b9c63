// SPDX-License-Identifier: GPL-2.0-only
/* Entries and returns of functions. The symbol table has those that are called, and DWARF the inlined copies.
 */
#include "probes/search.h"
#include "probes/variables.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

enum {
    LONGEST_FUNCTION = 1 << 20
};

static bool name_matches(const struct search *search, const char *name)
{
    return fnmatch(search->pattern.function, name, 0) == 0;
}

/* A call to measure, or to read arguments by number, is something that an inlined copy does not have. */
static bool takes_copies(const struct search *search)
{
    int64_t detail = search->request->detail;
    return (detail & ONLY_INLINED) ||
           (!(detail & (AT_RETURN | ONLY_EXPORTED | ONLY_CALLED)) && !search->resolver->needs_calls);
}

static bool is_in_use(const struct search *search, const struct instance *copy)
{
    uint32_t offset;
    const struct symbol *host = symbol_holding(search, copy, copy->address, &offset);
    return host && !host->is_freed;
}

/* Gives the description of the symbol's own code, if there is one, and counts that function's inlined copies.
 */
static uint32_t count_copies(const struct search *search, const struct symbol *symbol, struct instance *own)
{
    AUTO_VEC instance_vec instances = {0};
    if (search->dwarf)
        code_find_instances(search->dwarf, symbol->source_name, &instances);
    uint32_t offset, count = 0;
    VEC_EACH(each, &instances)
        if (!each->is_inlined && symbol_holding(search, each, each->address, &offset) == symbol)
            *own = *each;
    VEC_EACH(each, &instances)
        count += own->name && each->is_inlined && each->line == own->line &&
                 strcmp(each->file, own->file) == 0 && is_in_use(search, each);
    return count;
}

/* Callers that inlined the function's start call its part, which gets other arguments. */
static bool takes_part(struct search *search, const struct symbol *part)
{
    if (search->resolver->listing || (search->request->detail & AT_OFFSET))
        return false;
    if (search->resolver->reads_variables && !search->skipped_parts++)
        search->first_skipped_part = part->kernel->name;
    return !search->resolver->reads_variables;
}

static void consider(struct search *search, const struct symbol *symbol)
{
    const char *name = symbol->kernel->name;
    if (symbol->role == SYMBOL_OTHER || !symbol_is_in(symbol, search->module))
        return;
    bool by_full_name = strchr(search->pattern.function, '.') && name_matches(search, name);
    if ((!by_full_name && !name_matches(search, symbol->source_name)) || symbol_is_label(symbol))
        return;
    struct instance own = {0};
    uint32_t copies = count_copies(search, symbol, &own);
    if (search->pattern.file && !(own.name && search_wants(search, &own)))
        return;
    const struct symbol *origin = by_full_name ? symbol : symbol_origin(search->index, symbol);
    if ((search->request->detail & ONLY_EXPORTED) && !isupper((unsigned char)origin->kernel->type))
        return;
    const bool stands_in = symbol->role == SYMBOL_PART && !by_full_name;
    /* Each inlined copy of the function's start is probed, and comes before the part. */
    if (stands_in && copies && takes_copies(search))
        return;
    if (stands_in && origin->role != SYMBOL_PART && !takes_part(search, symbol))
        return;

    struct site *site = search->request->detail & AT_OFFSET ? place_at_offset(search, symbol, search->offset)
                                                            : place_at_function(search, symbol);
    if (!site)
        return;
    site->point =
        search_point(search, search->pattern.file ? search_source_name(search, &own, own.line) : name, NULL);
    site->text.inlined_copies = copies;
    if (!by_full_name && site->place != PLACE_INSIDE) {
        site->text.origin = origin->kernel;
        site->text.source_name = symbol->source_name;
        site->text.is_part = stands_in;
    }
    if (stands_in && origin->role == SYMBOL_PART && !search->lone_parts++)
        search->first_lone_part = name;
}

static void scan_symbols(struct search *search)
{
    if (is_glob(search->pattern.function)) {
        VEC_EACH(symbol, &search->index->symbols)
            consider(search, symbol);
        return;
    }
    for (const struct symbol *symbol = symbols_named(search->index, search->pattern.function); symbol;
         symbol = symbol->same_source_name)
        consider(search, symbol);
}

static void scan_copies(struct search *search)
{
    AUTO_VEC instance_vec instances = {0};
    code_find_instances(search->dwarf, search->pattern.function, &instances);
    VEC_EACH(instance, &instances) {
        if (!search_wants(search, instance))
            continue;
        search->functions_matched += instance->is_inlined || (search->request->detail & ONLY_INLINED);
        if (!instance->is_inlined || !takes_copies(search) || !is_in_use(search, instance))
            continue;
        struct site *site = place_inside(search, instance, instance->address, true);
        if (!site)
            continue;
        site->point = search_point(search, search_source_name(search, instance, instance->line), NULL);
        /* The kernel refuses some instructions, and one copy that starts with one must not cost the rest. */
        site->from_wildcard = true;
    }
}

static void scan(struct search *search)
{
    if (!(search->request->detail & ONLY_INLINED))
        scan_symbols(search);
    if (search->dwarf && (takes_copies(search) || !search->found))
        scan_copies(search);
}

static void explain(struct search *search)
{
    resolver_miss(search->resolver, search->argument->span, D_NO_FUNCTION,
                  takes_copies(search) ? "'%s' is inlined nowhere in the running kernel"
                                       : "'%s' is always inlined, so it has no call to probe or to measure",
                  search->argument->text);
}

static void resolve_function(const struct probe_request *request)
{
    struct search search;
    if (!search_start(&search, request, "function"))
        return;
    int64_t offset = 0;
    if ((request->detail & AT_OFFSET) &&
        !request_number(request, request_component(request, "offset"), 0, LONGEST_FUNCTION, &offset))
        return;
    search.offset = (uint32_t)offset;
    search.scan = scan;
    search.explain = explain;
    if (request->detail & ONLY_INLINED)
        search.needs_dwarf = ".inline";
    search_run(&search);
}

// clang-format off
#define FUNCTION_FORMS(start, detail)                                            \
    {start ".function(S)", resolve_function, detail},                            \
    {start ".function(S).call", resolve_function, (detail) | ONLY_CALLED},       \
    {start ".function(S).exported", resolve_function, (detail) | ONLY_EXPORTED}, \
    {start ".function(S).call.return", resolve_function, (detail) | AT_RETURN},  \
    {start ".function(S).return", resolve_function, (detail) | AT_RETURN},       \
    {start ".function(S).return.maxactive(N)", resolve_function, (detail) | AT_RETURN}
// clang-format on

const struct probe_form function_forms[] = {
    FUNCTION_FORMS("kernel", 0),
    FUNCTION_FORMS("module(S)", 0),
    FUNCTION_FORMS("kprobe", ONLY_CALLED | IN_ANY_MODULE),
    FUNCTION_FORMS("kprobe.module(S)", ONLY_CALLED),
    {"kernel.function(S).offset(N)", resolve_function, ONLY_CALLED | AT_OFFSET},
    {"module(S).function(S).offset(N)", resolve_function, ONLY_CALLED | AT_OFFSET},
    {"kernel.function(S).inline", resolve_function, ONLY_INLINED},
    {"module(S).function(S).inline", resolve_function, ONLY_INLINED},
    {0},
};
