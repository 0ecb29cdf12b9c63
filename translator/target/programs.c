// SPDX-License-Identifier: GPL-2.0-only
#include "target/programs.h"

#include "base/file.h"
#include "base/process.h"
#include "target/elf.h"
#include "target/state.h"

#include <fnmatch.h>
#include <glob.h>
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

/* A glob meets links to one file, scripts, and libraries of other architectures. */
static void add_match(struct target *target, struct arena *arena, struct program_file file,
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
            add_match(target, arena, *each, found);
    glob_t paths = {0};
    struct program_file file;
    for (size_t i = glob(pattern, 0, NULL, &paths) == 0 ? 0 : paths.gl_pathc; i < paths.gl_pathc; i++)
        if (target_find_program(
                target, arena_printf(arena, "%s%s", strchr(pattern, '/') ? "" : "./", paths.gl_pathv[i]),
                &file))
            add_match(target, arena, file, found);
    globfree(&paths);
}

void target_match_programs(struct target *target, struct arena *arena, const char *pattern,
                           program_file_vec *found)
{
    const char *name = strrchr(pattern, '/'), *cross = arch_named(target->arch)->cross;
    add_matches(target, arena, pattern, found);
    if (name) {
        add_matches(target, arena,
                    arena_printf(arena, "%.*s/%.*s%s", (int)(name - pattern), pattern, (int)strlen(cross) - 1,
                                 cross, name),
                    found);
        return;
    }
    char *folders = target->emulated ? NULL : arena_strdup(arena, getenv("PATH") ?: "");
    for (const char *folder; (folder = strsep(&folders, ":"));)
        if (*folder)
            add_matches(target, arena, arena_printf(arena, "%s/%s", folder, pattern), found);
}

static bool find_in_folders(struct target *target, const char *folders, const char *origin, const char *name,
                            struct program_file *file)
{
    char *rest = arena_strdup(&target->arena, folders);
    for (const char *folder; (folder = strsep(&rest, ":"));) {
        const bool is_relative = strncmp(folder, "$ORIGIN", strlen("$ORIGIN")) == 0;
        const char *path = arena_printf(&target->arena, "%s%s/%s", is_relative ? origin : "",
                                        folder + (is_relative ? strlen("$ORIGIN") : 0), name);
        struct elf_needs needs;
        if (*folder && elf_read_needs(&target->arena, path, &needs) && needs.arch == arch_named(target->arch))
            return target_find_program(target, path, file);
    }
    return false;
}

bool target_find_library(struct target *target, const char *name, struct program_file *file)
{
    if (target->emulated)
        return find_in_guest(target, name, file);
    const char *cross = arch_named(target->arch)->cross;
    const char *folders = arena_printf(&target->arena, "%s:/usr/lib/%.*s:/usr/local/lib:/usr/lib64:/usr/lib",
                                       getenv("LD_LIBRARY_PATH") ?: "", (int)strlen(cross) - 1, cross);
    return find_in_folders(target, folders, "", name, file);
}

void target_find_libraries(struct target *target, struct arena *arena, const struct program_file *program,
                           const char *pattern, program_file_vec *found)
{
    program_file_vec users = {0};
    struct table seen = {0};
    VEC_PUSH_IN(arena, &users, *program);
    for (size_t i = 0; i < users.count; i++) {
        const char *source = users.items[i].source, *slash = strrchr(source, '/');
        const char *origin = slash ? arena_strndup(arena, source, (size_t)(slash - source)) : ".";
        struct elf_needs needs = {0};
        elf_read_needs(arena, source, &needs);
        VEC_EACH(name, &needs.libraries) {
            struct program_file library;
            if (table_get(&seen, *name) ||
                !((!target->emulated &&
                   find_in_folders(target, needs.run_path ?: "", origin, *name, &library)) ||
                  target_find_library(target, *name, &library)))
                continue;
            table_set(arena, &seen, *name, target);
            VEC_PUSH_IN(arena, &users, library);
            if (fnmatch(pattern, *name, FNM_EXTMATCH) == 0 || fnmatch(pattern, library.path, 0) == 0)
                VEC_PUSH_IN(arena, found, library);
        }
    }
}
