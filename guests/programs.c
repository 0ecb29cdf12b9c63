// SPDX-License-Identifier: GPL-2.0-only
/*
 * A program is cached by the contents of its sources, so a warm start runs no make. Otherwise make works in a
 * copy of the sources, in which only the files that differ are written anew. The originals' times cannot be
 * trusted, since a package gives its files old ones, and their path may have spaces, which make cannot take.
 */
#include "guests/programs.h"

#include "base/cache.h"
#include "base/process.h"
#include "base/tree.h"
#include "target/arch.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define MAKEFILE "guests/programs.mk"

enum {
    MAX_SOURCE_BYTES = 1 << 24
};

static const struct program_row {
    const char *name;
    const char *folders[8]; /* of its C files and of all that they include, without subfolders */
} programs[] = {
    [PROGRAM_AGENT] = {"pmtap-agent", {"guests/agent", "base"}},
    [PROGRAM_RUNNER] = {"pmtap-run",
                        {"loader", "options", "base", "translator/manifest", "results", "runtime/abi",
                         "runtime/portable"}},
};

struct build {
    struct arena *arena;
    const struct program_row *program;
    const struct arch *arch;
    const char *compiler;
    struct digest tools;
    struct tree sources;
};

static bool is_source(const char *name)
{
    static const char *const endings[] = {".c", ".h", ".css", ".js"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (has_suffix(name, endings[i]))
            return name[0] != '.';
    return false;
}

static struct error *list_sources(struct build *build)
{
    struct arena *arena = build->arena;
    VEC_PUSH_IN(arena, &build->sources.files, MAKEFILE);
    for (const char *const *folder = build->program->folders; *folder; folder++) {
        string_vec names = {0};
        TRY(folder_list(arena, arena_printf(arena, "%s/%s", build->sources.folder, *folder), &names));
        VEC_EACH(name, &names)
            if (is_source(*name))
                VEC_PUSH_IN(arena, &build->sources.files, arena_printf(arena, "%s/%s", *folder, *name));
    }
    return NULL;
}

static struct error *copy_if_different(const char *from, const char *to)
{
    AUTO_STRBUF struct strbuf fresh = {0};
    AUTO_STRBUF struct strbuf old = {0};
    TRY(file_read(from, MAX_SOURCE_BYTES, &fresh));
    if (file_exists(to)) {
        TRY(file_read(to, MAX_SOURCE_BYTES, &old));
        if (old.length == fresh.length && memcmp(strbuf_text(&old), strbuf_text(&fresh), old.length) == 0)
            return NULL;
    }
    return file_install(to, fresh.data, fresh.length);
}

static struct error *run_make(const struct build *build, const char *folder)
{
    struct arena *arena = build->arena;
    AUTO_STRBUF struct strbuf sources = {0};
    strbuf_puts(&sources, "SOURCES=");
    VEC_EACH(file, &build->sources.files)
        if (has_suffix(*file, ".c"))
            strbuf_printf(&sources, " %s", *file);
    string_vec argv = {0};
    argv_add_make(arena, &argv);
    argv_add(arena, &argv,
             ARGV("-f", MAKEFILE, arena_printf(arena, "CC=%s", build->compiler), ("VERSION=" PACKAGE_VERSION),
                  arena_printf(arena, "PROGRAM=%s", build->program->name), sources.data));
    struct job make;
    TRY(job_start(&(struct process_spec){.argv = argv_finish(arena, &argv), .folder = folder}, &make));
    make.name = "make";
    return job_finish(&make, NULL);
}

static struct error *fill_program(void *context, const char *draft)
{
    const struct build *build = context;
    struct arena *arena = build->arena;
    const char *name = build->program->name, *objects = NULL;
    TRY(program_require(build->compiler, arch_tool_packages(build->arch)));
    TRY(program_require("make", "make"));
    notice("building %s for %s guests", name, build->arch->name);

    /* Both programs, and every version of their sources, take turns in this folder. */
    TRY(cache_folder(arena, "objects", &objects));
    const char *folder = arena_printf(arena, "%s/%s", objects, digest_text(&build->tools).hex);
    AUTO_CLOSE int lock = -1;
    TRY(cache_lock(folder, &lock));
    VEC_EACH(file, &build->sources.files)
        TRY(copy_if_different(arena_printf(arena, "%s/%s", build->sources.folder, *file),
                              arena_printf(arena, "%s/%s", folder, *file)));
    TRY(run_make(build, folder));
    const char *program = arena_printf(arena, "%s/%s", draft, name);
    if (rename(arena_printf(arena, "%s/%s", folder, name), program) != 0)
        return error_errno(errno, "cannot create %s", program);
    return NULL;
}

static struct error *get_folder(struct build *build, const char **folder)
{
    build->tools = digest_start();
    digest_add_string(&build->tools, build->arch->name);
    digest_add_string(&build->tools, PACKAGE_VERSION);
    file_digest_identity(program_find(build->arena, build->compiler), &build->tools);
    struct digest key = build->tools;
    TRY(list_sources(build));
    TRY(tree_digest(&build->sources, &key));
    return cache_get(
        build->arena,
        &(struct cache_entry){"programs", digest_text(&key).hex, fill_program, build, .limit = 32}, folder);
}

struct error *program_build(struct arena *arena, const char *data, const char *arch, enum guest_program which,
                            const char **path)
{
    struct build build = {arena, &programs[which], arch_named(arch), .sources.folder = data};
    build.compiler = arena_printf(arena, "%sgcc", arch_tool_prefix(build.arch));
    const char *folder = NULL;
    struct error *error = get_folder(&build, &folder);
    if (error)
        return error_wrap(error, "cannot build %s for %s", build.program->name, arch);
    *path = arena_printf(arena, "%s/%s", folder, build.program->name);
    return NULL;
}
