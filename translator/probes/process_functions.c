// SPDX-License-Identifier: GPL-2.0-only
/* Entries and returns of a program's functions: those that are called, an IFUNC's choices, and inlined
 * copies. */
#include "probes/process_search.h"

#include "target/program_stubs.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>

static void refuse(struct process_search *search, const char *name, const char *reason)
{
    if (search->resolver->verbose)
        notice("not probing %s: it %s", name, reason);
    if (search->first_refused)
        return;
    search->first_refused = name;
    search->refusal = reason;
}

/* A C++ or Rust function also answers to its name without its namespaces. */
static bool has_name(const char *pattern, const struct program_function *function)
{
    const char *last = strrchr(function->name, ':');
    if (!function_is_entry(function))
        return strchr(pattern, '.') && fnmatch(pattern, function->symbol, 0) == 0;
    return fnmatch(pattern, function->symbol, 0) == 0 || strcmp(pattern, function->name) == 0 ||
           fnmatch(pattern, function->name, 0) == 0 || (last && fnmatch(pattern, last + 1, 0) == 0);
}

static bool is_in_file(struct process_search *search, const struct program_function *function)
{
    struct instance instance;
    return !search->pattern.file ||
           (process_search_dwarf(search) &&
            code_instance_at(process_search_dwarf(search), function->address, &instance) &&
            code_file_matches(search->pattern.file, instance.file));
}

/* A call to measure, or to read arguments by number, is something that an inlined copy does not have. */
static bool takes_copies(const struct process_search *search)
{
    return search->request->detail == AT_INLINED ||
           (search->request->detail == AT_ENTRY && !search->resolver->needs_calls);
}

static bool is_new(struct process_search *search, struct table *seen, struct site *site)
{
    const bool is_known = table_get(seen, site->identity);
    table_set(search->resolver->arena, seen, site->identity, site);
    return !is_known;
}

static void add_copy(struct process_search *search, struct table *seen, const struct instance *copy,
                     const char *name)
{
    struct arena *arena = search->resolver->arena;
    struct site *site = process_search_inside(search, copy, copy->address, true);
    if (!site)
        return;
    site->function = name;
    site->identity = arena_printf(arena, "%s in %" PRIx64, site->identity, copy->entry_offset);
    /* The kernel refuses some instructions, and one copy that starts with one must not cost the rest. */
    site->from_wildcard = true;
    if (is_new(search, seen, site))
        process_search_add(search, site, "function",
                           arena_printf(arena, "%s@%s:%u", name, copy->file, copy->line));
}

/* Adds the function's inlined copies, or else counts them. */
static uint32_t visit_copies(struct process_search *search, struct table *seen, struct dwarf_file *dwarf,
                             const struct program_function *function)
{
    AUTO_VEC instance_vec instances = {0};
    struct instance own;
    uint32_t unseen = 0;
    if (dwarf && code_instance_at(dwarf, function->address, &own))
        code_find_instances(dwarf, own.name, &instances);
    VEC_EACH(each, &instances) {
        uint64_t offset;
        /* The linker moves the description of code that it drops to address 0. */
        if (!each->is_inlined || each->line != own.line || strcmp(each->file, own.file) != 0 ||
            !program_image_offset(&search->file->image, each->address, &offset))
            continue;
        if (takes_copies(search))
            add_copy(search, seen, each, function->name);
        else
            unseen++;
    }
    return unseen;
}

static void add_called(struct process_search *search, struct table *seen,
                       const struct program_function *function, uint32_t inlined_copies)
{
    const bool at_return = search->request->detail == AT_RETURN;
    struct site *site = process_search_new_site(search, at_return ? PLACE_RETURN : PLACE_ENTRY);
    if (!process_site_at_function(search->resolver, site, search->file, search->scope, function) ||
        !is_new(search, seen, site))
        return;
    site->process.inlined_copies = inlined_copies;
    site->process.is_stub = search->is_of_stubs;
    if ((at_return || search->resolver->measures_calls) && site->process.no_return)
        refuse(search, function->name,
               arena_printf(search->resolver->arena, "%s, so only its entry can be probed",
                            site->process.no_return));
    else if (site->process.place.loops && site->process.no_return)
        refuse(
            search, function->name,
            arena_printf(search->resolver->arena,
                         "jumps back to its first instruction, which only a return probe could tell from a "
                         "call, and it %s",
                         site->process.no_return));
    else
        process_search_add(search, site, search->is_of_stubs ? "plt" : "function", site->function);
}

static bool find_choices(struct process_search *search, const struct program_function *chooser,
                         address_vec *choices)
{
    return search->resolver->code_reader.find_choices(search->resolver->arena, &search->file->image, chooser,
                                                      choices);
}

static bool has_any_of(const address_vec *some, const address_vec *others)
{
    VEC_EACH(one, some)
        VEC_EACH(other, others)
            if (*one == *other)
                return true;
    return false;
}

static void warn_of_shared_code(struct process_search *search, const struct program_function *function,
                                const address_vec *choices)
{
    VEC_EACH(other, &search->file->image.functions) {
        address_vec its = {0};
        if (!other->is_indirect || other->address == function->address ||
            !find_choices(search, other, &its) || !has_any_of(choices, &its))
            continue;
        diag_warning(search->resolver->diags, search->argument->span, W_PARTIAL_FUNCTION,
                     "%s may be the same code as %s, whose calls then count too", function->name,
                     other->name);
        return;
    }
}

/* Each process may have chosen another, so all are probed. */
static void add_choices(struct process_search *search, struct table *seen,
                        const struct program_function *function)
{
    address_vec choices = {0};
    if (!find_choices(search, function, &choices)) {
        refuse(search, function->name,
               "only chooses among several versions when the program starts (an IFUNC), and its code does "
               "not show "
               "which; name those, which the file's debug symbols list");
        return;
    }
    if (!search->resolver->listing && !is_glob(search->pattern.function))
        warn_of_shared_code(search, function, &choices);
    VEC_EACH(address, &choices)
        add_called(search, seen,
                   &(struct program_function){function->symbol, function->name, *address, .is_global = true},
                   0);
}

/* Those that are inlined everywhere have no symbol. */
static void add_other_copies(struct process_search *search, struct table *seen, struct dwarf_file *dwarf)
{
    AUTO_VEC instance_vec instances = {0};
    code_find_instances(dwarf, search->pattern.function, &instances);
    VEC_EACH(each, &instances) {
        if (!each->is_inlined ||
            (search->pattern.file && !code_file_matches(search->pattern.file, each->file)))
            continue;
        if (takes_copies(search))
            add_copy(search, seen, each, each->name);
        else if (!search->first_refused)
            refuse(search, each->name, "is always inlined, so it has no call to probe or to measure");
    }
}

void process_search_functions(struct process_search *search)
{
    const bool only_inlined = search->request->detail == AT_INLINED;
    struct dwarf_file *dwarf = only_inlined ? process_search_dwarf(search)
                                            : debuginfo_dwarf(search->resolver->debuginfo,
                                                              search->file->file.path, DWARF_IF_INSTALLED);
    struct table seen = {0};
    VEC_EACH(function, &search->file->image.functions) {
        if (!has_name(search->pattern.function, function) || !is_in_file(search, function))
            continue;
        const uint32_t unseen = function->is_indirect ? 0 : visit_copies(search, &seen, dwarf, function);
        if (only_inlined)
            continue;
        if (function->is_indirect)
            add_choices(search, &seen, function);
        else
            add_called(search, &seen, function, unseen);
    }
    if (dwarf && (takes_copies(search) || !search->found))
        add_other_copies(search, &seen, dwarf);
}

void process_search_stubs(struct process_search *search)
{
    const program_stub_vec stubs = program_stubs_find(search->resolver->arena, &search->file->image);
    struct table seen = {0};
    VEC_EACH(stub, &stubs)
        if (has_name(search->argument->text, stub))
            add_called(search, &seen, stub, 0);
}
