// SPDX-License-Identifier: GPL-2.0-only
#include "target/programs.h"

#include "base/file.h"
#include "base/process.h"
#include "target/elf.h"
#include "target/shared_libraries.h"
#include "target/state.h"

#include <fnmatch.h>
#include <glob.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void target_add_guest_file(struct target *target, struct program_file file)
{
    VEC_PUSH_IN(&target->arena, &target->state->guest_files,
                {arena_strdup(&target->arena, file.path), arena_strdup(&target->arena, file.source)});
}

/* By its path in the guest, by one from the folder that commands start in, or by its path here. */
static bool find_in_guest(struct target *target, const char *written, struct program_file *file)
{
    const char *relative = strncmp(written, "./", 2) == 0 ? written + 2 : written;
    const char *ending = *written == '/' ? written : arena_printf(&target->arena, "/%s", relative);
    for (int round = 0; round < 2; round++) {
        VEC_EACH(each, &target->state->guest_files) {
            if (round             ? file_is_same(each->source, written)
                : *written == '/' ? strcmp(each->path, written) == 0
                                  : has_suffix(each->path, ending)) {
                *file = *each;
                return true;
            }
        }
    }
    return false;
}

/* Links are left to the kernel, since /proc/PID/root is one that only it can follow. */
bool target_find_program(struct target *target, const char *written, struct program_file *file)
{
    if (strcmp(written, VDSO_PATH) == 0) {
        *file = (struct program_file){VDSO_PATH, target_vdso_source(target)};
        return file->source;
    }
    if (target->emulated)
        return find_in_guest(target, written, file);
    const char *path = strchr(written, '/') ? written : program_find(&target->arena, written);
    if (!path || !file_exists(path))
        return false;
    AUTO_FREE char *absolute = *path == '/' ? xstrdup(path) : realpath(path, NULL);
    file->path = file->source = arena_strdup(&target->arena, absolute ?: path);
    return true;
}

void target_add_once(struct target *target, struct arena *arena, struct program_file file,
                     program_file_vec *found)
{
    struct elf_needs needs;
    VEC_EACH(earlier, found)
        if (file_is_same(earlier->source, file.source))
            return;
    if (elf_read_needs(arena, file.source, &needs) && needs.arch == arch_named(target->arch))
        VEC_PUSH_IN(arena, found, file);
}

static void add_matches(struct target *target, struct arena *arena, const char *pattern,
                        program_file_vec *found)
{
    const char *in_guest = *pattern == '/'
                               ? pattern
                               : arena_printf(arena, "*/%s", pattern + (strncmp(pattern, "./", 2) ? 0 : 2));
    VEC_EACH(each, &target->state->guest_files)
        if (fnmatch(in_guest, each->path, *pattern == '/' ? FNM_PATHNAME : 0) == 0)
            target_add_once(target, arena, *each, found);
    glob_t paths = {0};
    struct program_file file;
    for (size_t i = glob(pattern, 0, NULL, &paths) == 0 ? 0 : paths.gl_pathc; i < paths.gl_pathc; i++)
        if (target_find_program(
                target, arena_printf(arena, "%s%s", strchr(pattern, '/') ? "" : "./", paths.gl_pathv[i]),
                &file))
            target_add_once(target, arena, file, found);
    globfree(&paths);
}

void target_match_programs(struct target *target, struct arena *arena, const char *pattern,
                           program_file_vec *found)
{
    const char *name = strrchr(pattern, '/'), *triplet = arch_named(target->arch)->triplet;
    add_matches(target, arena, pattern, found);
    if (name) {
        add_matches(target, arena,
                    arena_printf(arena, "%.*s/%s%s", (int)(name - pattern), pattern, triplet, name), found);
        return;
    }
    char *folders = target->emulated ? NULL : arena_strdup(arena, getenv("PATH") ?: "");
    for (const char *folder; (folder = strsep(&folders, ":"));)
        if (*folder)
            add_matches(target, arena, arena_printf(arena, "%s/%s", folder, pattern), found);
}

static struct library_search search_for(struct target *target, const char *program)
{
    struct library_search search = {&target->arena, arch_named(target->arch), .program.path = program};
    if (program) {
        search.root = target->emulated ? NULL : shared_library_root_of(search.arena, program);
        elf_read_needs(search.arena, program, &search.program.needs);
    }
    return search;
}

static bool find_needed(struct target *target, const struct library_search *search,
                        const struct library_user *user, const char *name, struct program_file *file)
{
    const char *loader = search->program.needs.loader;
    const char *wanted = loader && shared_library_is_musl(name) ? loader : name;
    const char *path = target->emulated ? wanted : shared_library_find(search, user, wanted);
    return path && target_find_program(target, path, file);
}

bool target_find_library(struct target *target, const struct program_file *user, const char *name,
                         struct program_file *file)
{
    const struct library_search search = search_for(target, user ? user->source : NULL);
    return find_needed(target, &search, &search.program, name, file);
}

struct library_list {
    struct target *target;
    struct arena *arena;
    const char *pattern;
    struct table seen; /* by the name that a file asks for */
    program_file_vec users, *found;
};

static void add_library(struct library_list *list, const char *name, struct program_file library)
{
    table_set(list->arena, &list->seen, name, list);
    VEC_PUSH_IN(list->arena, &list->users, library);
    if (fnmatch(list->pattern, name, FNM_EXTMATCH) == 0 || fnmatch(list->pattern, library.path, 0) == 0)
        target_add_once(list->target, list->arena, library, list->found);
}

/* A running process shows what it has loaded, with dlopen too, whatever has been installed since. */
static void add_mapped(struct library_list *list, struct library_search *search)
{
    mapped_file_vec files = {0};
    shared_library_list_mapped(list->arena, search->root, &files);
    VEC_EACH(file, &files) {
        struct elf_needs needs;
        if (file_is_same(file->path, search->program.path))
            list->users.items[0].source = search->program.path = file->path;
        else if (elf_read_needs(list->arena, file->path, &needs))
            add_library(list, needs.soname ?: file->name, (struct program_file){file->path, file->path});
    }
}

/* The loader prefers one of these if the CPU can run it. */
static void add_cpu_variants(struct library_list *list, const char *name, const char *path)
{
    const char *folder = dirname(arena_strdup(list->arena, path));
    glob_t paths = {0};
    glob(arena_printf(list->arena, "%s/glibc-hwcaps/*/%s", folder, name), 0, NULL, &paths);
    struct program_file variant;
    for (size_t i = 0; i < paths.gl_pathc; i++)
        if (target_find_program(list->target, paths.gl_pathv[i], &variant))
            add_library(list, name, variant);
    globfree(&paths);
}

void target_find_libraries(struct target *target, struct arena *arena, const struct program_file *program,
                           const char *pattern, program_file_vec *found)
{
    struct library_search search = search_for(target, program->source);
    struct library_list list = {target, arena, pattern, .found = found};
    VEC_PUSH_IN(arena, &list.users, *program);
    if (search.root && fnmatch("/proc/*/exe", program->source, FNM_PATHNAME) == 0)
        add_mapped(&list, &search);
    for (size_t i = 0; i < list.users.count; i++) {
        struct library_user user = {.path = list.users.items[i].source};
        elf_read_needs(arena, user.path, &user.needs);
        VEC_EACH(name, &user.needs.libraries) {
            struct program_file library;
            if (table_get(&list.seen, *name) || !find_needed(target, &search, &user, *name, &library))
                continue;
            add_library(&list, *name, library);
            add_cpu_variants(&list, *name, library.source);
        }
    }
}
