// SPDX-License-Identifier: GPL-2.0-only
#include "guests/libraries.h"

#include "base/table.h"
#include "target/shared_libraries.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>

struct search {
    struct arena *arena;
    const struct arch *arch;
    guest_file_vec *files;
    size_t given_count;
    struct table seen;  /* by the name that a file asks for */
    const char *folder; /* in the guest: one that its loader looks in */
};

static bool is_for_guest(const struct search *search, const char *path)
{
    struct elf_needs needs;
    return elf_read_needs(search->arena, path, &needs) && needs.arch == search->arch;
}

static const char *find_library(const struct search *search, const struct library_user *user,
                                const char *wanted)
{
    const char *name = strrchr(wanted, '/') ? strrchr(wanted, '/') + 1 : wanted;
    for (size_t i = 0; i < search->given_count; i++) {
        const struct guest_file *file = &search->files->items[i];
        if (strcmp(strrchr(file->destination, '/') + 1, name) == 0 && is_for_guest(search, file->source))
            return file->source;
    }
    const struct library_search on_host = {search->arena, search->arch, .program = *user};
    const char *path = shared_library_find(&on_host, user, wanted);
    return path || name == wanted ? path : shared_library_find(&on_host, user, name);
}

/* A probe is on one file, so a second copy of a library would run without it. */
static const char *given_as(const struct search *search, const char *source)
{
    for (size_t i = 0; i < search->given_count; i++)
        if (search->files->items[i].source == source)
            return search->files->items[i].destination;
    return NULL;
}

/* NULL if it was added before, or is missing. */
static const char *add_library(struct search *search, const struct library_user *user, const char *name)
{
    if (table_get(&search->seen, name))
        return NULL;
    table_set(search->arena, &search->seen, name, search);
    const char *path = find_library(search, user, name);
    const char *link = given_as(search, path);
    if (path)
        VEC_PUSH_IN(
            search->arena, search->files,
            {path, *name == '/' ? name : arena_printf(search->arena, "%s/%s", search->folder, name), link});
    else
        notice("warning: %s needs %s for %s, which was not found: give it with --vm-file, or its folder in "
               "LD_LIBRARY_PATH",
               user->path, name, search->arch->name);
    return path;
}

/* Debian's loader looks in a folder for its architecture, and those of other systems in their own folder. */
static void add_loader(struct search *search, const struct library_user *user)
{
    const char *loader = user->needs.loader, *path = add_library(search, user, loader);
    AUTO_FREE char *real = path ? realpath(path, NULL) : NULL;
    if (real && !strstr(real, search->arch->triplet))
        search->folder = dirname(arena_strdup(search->arena, loader));
}

void libraries_add(struct arena *arena, const char *arch, guest_file_vec *files)
{
    struct search search = {arena, arch_named(arch), files, .given_count = files->count};
    search.folder = arena_printf(arena, "/lib/%s", search.arch->triplet);
    bool has_told = false;
    /* The list grows, since libraries need others. */
    for (size_t i = 0; i < files->count; i++) {
        const char *path = files->items[i].source;
        struct elf_needs needs;
        if (!elf_read_needs(arena, path, &needs) || !needs.arch)
            continue;
        if (needs.arch != search.arch) {
            if (!has_told)
                notice("warning: %s is built for %s, and cannot run in an %s guest", path, needs.arch->name,
                       arch);
            has_told = true;
            continue;
        }
        const struct library_user user = {path, needs};
        if (needs.loader)
            add_loader(&search, &user);
        VEC_EACH(name, &needs.libraries)
            if (!shared_library_is_musl(*name))
                add_library(&search, &user, *name);
    }
}
