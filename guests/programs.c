// SPDX-License-Identifier: GPL-2.0-only
#include "guests/programs.h"

#include "base/cache.h"
#include "base/process.h"
#include "base/table.h"
#include "base/tree.h"
#include "target/arch.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const struct recipe {
    const char *name;
    const char *folders[7];
} recipes[] = {
    [PROGRAM_AGENT] = {"pmtap-agent", {"guests/agent", "base"}},
    [PROGRAM_RUNNER] = {"pmtap-run",
                        {"loader", "options", "base", "translator/manifest", "results", "runtime/portable"}},
};

static const char *const include_folders[] = {"translator", "runtime", "."};

#define COMPILE_FLAGS                                                                                     \
    "-std=gnu11", "-O2", "-pthread", "-ffunction-sections", "-D_GNU_SOURCE", "-Itranslator", "-Iruntime", \
        "-I.", ("-DPACKAGE_VERSION=\"" PACKAGE_VERSION "\""), ("-DPACKAGE_STRING=\"" PACKAGE_STRING "\"")

struct unit {
    const char *source; /* relative to the data folder */
    const char *object; /* in the cache, named by all that it was made from */
    const char *draft;
    struct job job;
};

struct build {
    struct arena *arena;
    const struct recipe *recipe;
    const struct arch *arch;
    const char *data, *compiler, *objects;
    struct table digests; /* path -> struct digest of the file and all that it includes */
    VEC(struct unit) units;
};

static const struct digest *digest_source(struct build *build, const char *path);

static void digest_include(struct build *build, const char *name, struct digest *digest)
{
    int length = (int)strcspn(name, "\\\"\n");
    for (size_t i = 0; i < COUNT_OF(include_folders); i++) {
        const char *path = arena_printf(build->arena, "%s/%.*s", include_folders[i], length, name);
        digest_add(digest, digest_source(build, path), sizeof(*digest));
    }
}

/* Every include here is written from the top of an include folder. A missing file counts as empty. */
static const struct digest *digest_source(struct build *build, const char *path)
{
    static const char *const directives[] = {"#include \"", ".incbin \\\""};
    struct digest *known = table_get(&build->digests, path);
    if (known)
        return known;
    known = ARENA_NEW(build->arena, struct digest);
    table_set(build->arena, &build->digests, path, known);

    AUTO_STRBUF struct strbuf text = {0};
    error_free(file_read(arena_printf(build->arena, "%s/%s", build->data, path), 1 << 24, &text));
    struct digest digest = digest_start();
    digest_add(&digest, text.data, text.length);
    for (size_t i = 0; i < COUNT_OF(directives); i++) {
        for (const char *at = strbuf_text(&text); (at = strstr(at, directives[i]));) {
            at += strlen(directives[i]);
            digest_include(build, at, &digest);
        }
    }
    *known = digest;
    return known;
}

static struct error *add_units(struct build *build, const char *folder, const struct digest *tools)
{
    string_vec names = {0};
    TRY(folder_list(build->arena, arena_printf(build->arena, "%s/%s", build->data, folder), &names));
    VEC_EACH(name, &names) {
        if (!has_suffix(*name, ".c"))
            continue;
        const char *source = arena_printf(build->arena, "%s/%s", folder, *name);
        struct digest key = *tools;
        digest_add(&key, digest_source(build, source), sizeof(key));
        VEC_PUSH_IN(build->arena, &build->units,
                    {.source = source,
                     .object = arena_printf(build->arena, "%s/%s.o", build->objects, digest_text(&key).hex)});
    }
    return NULL;
}

static struct error *start_unit(const struct build *build, struct unit *unit, const char *folder)
{
    unit->draft = arena_printf(build->arena, "%s/%s", folder, basename(unit->object));
    const char *const *argv = ARGV(build->compiler, COMPILE_FLAGS, "-c", unit->source, "-o", unit->draft);
    return job_start(&(struct process_spec){.argv = argv, .folder = build->data}, &unit->job);
}

static struct error *finish_unit(struct unit *unit)
{
    TRY(job_finish(&unit->job, NULL));
    return rename(unit->draft, unit->object) == 0 ? NULL
                                                  : error_errno(errno, "cannot create %s", unit->object);
}

/* Keeps one compiler running on each CPU. After a failure, those that were started are still waited for. */
static struct error *compile_missing(struct build *build, const char *folder)
{
    AUTO_VEC VEC(struct unit *) missing = {0};
    VEC_EACH(unit, &build->units) {
        if (!file_exists(unit->object))
            VEC_PUSH(&missing, unit);
    }
    struct error *first = NULL;
    for (size_t started = 0, finished = 0; finished < started || (!first && started < missing.count);) {
        struct error *error;
        if (!first && started < missing.count && started - finished < processor_count()) {
            error = start_unit(build, missing.items[started], folder);
            started += !error;
        } else {
            error = finish_unit(missing.items[finished++]);
        }
        if (first)
            error_free(error);
        else
            first = error;
    }
    return first;
}

static struct error *fill_program(void *context, const char *draft)
{
    struct build *build = context;
    TRY(program_require(build->compiler, arch_tool_packages(build->arch)));
    notice("building %s for %s guests", build->recipe->name, build->arch->name);
    TRY(compile_missing(build, draft));
    string_vec argv = {0};
    argv_add(
        build->arena, &argv,
        ARGV(build->compiler, "-static", "-s", "-pthread", "-Wl,--gc-sections", "-o", build->recipe->name));
    VEC_EACH(unit, &build->units)
        VEC_PUSH_IN(build->arena, &argv, unit->object);
    VEC_PUSH_IN(build->arena, &argv, "-lm");
    return process_run(&(struct process_spec){.argv = argv_finish(build->arena, &argv), .folder = draft});
}

static struct digest digest_tools(const struct build *build)
{
    struct digest digest = digest_start();
    for (const char *const *word = ARGV(build->arch->name, COMPILE_FLAGS); *word; word++)
        digest_add_string(&digest, *word);
    file_digest_identity(program_find(build->arena, build->compiler), &digest);
    return digest;
}

struct error *program_build(struct arena *arena, const char *data, const char *arch, enum guest_program which,
                            const char **path)
{
    struct build build = {.arena = arena, .recipe = &recipes[which], .arch = arch_named(arch), .data = data};
    build.compiler = arena_printf(arena, "%sgcc", arch_tool_prefix(build.arch));
    TRY(cache_folder(arena, "objects", &build.objects));
    struct digest key = digest_tools(&build);
    for (const char *const *folder = build.recipe->folders; *folder; folder++)
        TRY(add_units(&build, *folder, &key));
    VEC_EACH(unit, &build.units)
        digest_add_string(&key, unit->object);

    const char *folder = NULL;
    struct error *error = cache_get(
        arena, &(struct cache_entry){"programs", digest_text(&key).hex, fill_program, &build, .limit = 32},
        &folder);
    if (error)
        return error_wrap(error, "cannot build %s for %s", build.recipe->name, arch);
    *path = arena_printf(arena, "%s/%s", folder, build.recipe->name);
    return NULL;
}
