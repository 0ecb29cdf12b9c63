// SPDX-License-Identifier: GPL-2.0-only
#include "probes/process_search.h"

struct site *process_search_new_site(struct process_search *search, enum place place)
{
    struct site *site = ARENA_NEW(search->resolver->arena, struct site);
    *site = (struct site){.place = place, .from_wildcard = is_glob(search->argument->text)};
    return site;
}

static const char *suffix_of(const struct process_search *search, const struct site *site)
{
    if (site->place == PLACE_RETURN)
        return ".return";
    return request_component(search->request, "call")     ? ".call"
           : request_component(search->request, "inline") ? ".inline"
                                                          : "";
}

void process_search_add(struct process_search *search, struct site *site, const char *component,
                        const char *name)
{
    struct arena *arena = search->resolver->arena;
    const char *file = search->file->file.path;
    const char *start = search->scope.program
                            ? arena_printf(arena, "process(\"%s\").library(\"%s\")", search->program, file)
                            : arena_printf(arena, "process(\"%s\")", file);
    site->point = arena_printf(arena, "%s.%s(\"%s\")%s", start, component, name, suffix_of(search, site));
    VEC_PUSH_IN(arena, search->request->sites, site);
    search->found++;
}

struct dwarf_file *process_search_dwarf(struct process_search *search)
{
    struct dwarf_file *dwarf =
        debuginfo_dwarf(search->resolver->debuginfo, search->file->file.path, DWARF_NEEDED);
    search->lacks_dwarf |= !dwarf;
    return dwarf;
}

struct site *process_search_inside(struct process_search *search, const struct instance *instance,
                                   uint64_t address, bool is_entry)
{
    struct site *site = process_search_new_site(search, PLACE_INSIDE);
    if (!process_site_place(search->resolver, site, search->file, search->scope, address))
        return NULL;
    const struct site_code code = {
        process_search_dwarf(search),           *instance, address, is_entry, instance->name,
        (uint32_t)(address - instance->address)};
    site->function = instance->name;
    site->process.code = arena_copy(search->resolver->arena, &code, sizeof(code));
    return site;
}
