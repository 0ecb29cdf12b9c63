// SPDX-License-Identifier: GPL-2.0-only
#include "build/runtime.h"

#include "base/cache.h"
#include "base/module_image.h"
#include "base/process.h"
#include "build/kbuild.h"
#include "build/relink.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

_Static_assert(sizeof(RUNTIME_NAME) - 1 == MODULE_NAME_LIMIT, "the placeholder has room for any name");

#define BASE_SUFFIX "-base"
/* The base is two large files, so it keeps this many busy. */
#define BASE_PROCESSORS 2

static const char name_variable[] = "PMTAP_NAME=" RUNTIME_NAME;

static bool is_runtime_source(const char *name)
{
    return kbuild_is_source(name) && !has_suffix(name, ".mk");
}

struct error *runtime_identify(struct arena *arena, struct target *target, const char *sources,
                               struct runtime *runtime)
{
    *runtime = (struct runtime){.target = target, .key = digest_start()};
    digest_add_string(&runtime->key, PACKAGE_VERSION);
    TRY(kbuild_digest_kernel(target, &runtime->key));
    TRY(tree_list(arena, sources, is_runtime_source, &runtime->sources));
    return tree_digest(&runtime->sources, &runtime->key);
}

/* With LTO an object is bitcode, and kCFI checks calls across the whole module. */
static bool can_relink(struct target *target)
{
    return !target_config(target, "CONFIG_LTO") && !target_has_kcfi(target);
}

/* Its name in the cache, which depends on the compiler too. */
static const char *entry_name(struct arena *arena, const struct runtime *runtime, const char *suffix)
{
    struct digest key = runtime->key;
    kbuild_digest_tools(arena, runtime->target, &key);
    return arena_printf(arena, "%s%s", digest_text(&key).hex, suffix);
}

static const char *find_entry(struct arena *arena, const struct runtime *runtime, const char *suffix)
{
    return cache_find(arena, "runtimes", entry_name(arena, runtime, suffix));
}

/* modpost wants to find the saved command of each object. */
static struct error *reuse_base(struct arena *arena, const char *base, const char *draft)
{
    static const char *const files[] = {"rest.o", "portable.o", "have.h"};
    struct tree products = {.folder = base};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        VEC_PUSH_IN(arena, &products.files, files[i]);
    TRY(tree_copy(&products, arena_printf(arena, "%s/reused", draft)));
    for (size_t i = 0; i < COUNT_OF(files); i++)
        TRY(file_replace(arena_printf(arena, "%s/reused/.%s.cmd", draft, files[i]), "", 0));
    return NULL;
}

static const char *const *runtime_variables(struct arena *arena, const struct runtime *runtime)
{
    string_vec variables = {0};
    VEC_PUSH_IN(arena, &variables, name_variable);
    if (!runtime->has_extras)
        VEC_PUSH_IN(arena, &variables, "PMTAP_BASE_ONLY=1");
    /*
     * gcc lets any warning be turned off, even one that it lacks, so kbuild need not run it to ask. It then
     * adds a note to its other messages, so this does not suit code that a user wrote.
     */
    if (!target_config(runtime->target, "CONFIG_CC_IS_CLANG"))
        VEC_PUSH_IN(arena, &variables, "cc-disable-warning=-Wno-$(strip $(1))");
    return argv_finish(arena, &variables);
}

static struct error *fill_runtime(void *context, const char *draft)
{
    const struct runtime *runtime = context;
    AUTO_ARENA struct arena arena = {0};
    TRY(tree_copy(&runtime->sources, draft));
    if (!can_relink(runtime->target))
        return NULL;
    const char *base = runtime->has_extras ? find_entry(&arena, runtime, BASE_SUFFIX) : NULL;
    if (base)
        TRY(reuse_base(&arena, base, draft));
    const char *title =
        arena_printf(&arena, "building %s for Linux %s, once",
                     base ? "the rest of the runtime" : "the runtime", runtime->target->release);
    TRY(kbuild_run(runtime->target,
                   &(struct kbuild_request){draft, runtime_variables(&arena, runtime), .title = title}));
    return relink_prepare(runtime->target, draft);
}

const char *runtime_find(struct arena *arena, const struct runtime *runtime)
{
    return find_entry(arena, runtime, "") ?: find_entry(arena, runtime, BASE_SUFFIX);
}

struct error *runtime_build(struct arena *arena, struct runtime *runtime, bool needs_extras)
{
    runtime->has_extras =
        needs_extras || processor_count() > BASE_PROCESSORS || find_entry(arena, runtime, "");
    const char *name = entry_name(arena, runtime, runtime->has_extras ? "" : BASE_SUFFIX);
    struct error *error = cache_get(
        arena, &(struct cache_entry){"runtimes", name, fill_runtime, runtime, .limit = 32}, &runtime->folder);
    return error ? error_wrap(error, "cannot build the runtime for Linux %s", runtime->target->release)
                 : NULL;
}

static struct error *fill_sources(void *context, const char *draft)
{
    const struct runtime *runtime = context;
    notice("this script needs the kernel's own build system, which is slow the first time");
    return tree_copy(&runtime->sources, draft);
}

/* A file that is as it was keeps its object. NULL removes it. */
static struct error *update_file(const char *path, const char *text)
{
    AUTO_STRBUF struct strbuf old = {0};
    error_free(file_read(path, 1 << 30, &old));
    if (!text)
        unlink(path);
    return !text || strcmp(strbuf_text(&old), text) == 0 ? NULL : file_replace(path, text, strlen(text));
}

/* Of what kbuild printed, the errors, and what the compiler said of the script's own lines. */
static void keep_messages(char *log, const char *folder, struct strbuf *out)
{
    bool keeps = false;
    for (const char *line; (line = strsep(&log, "\n"));) {
        const bool is_ours = strncmp(line, folder, strlen(folder)) == 0 || strstr(line, RUNTIME_STUB) ||
                             strncmp(line, "embedded.c", strlen("embedded.c")) == 0;
        /* An indented line quotes the source for the message before it. */
        if (*line != ' ')
            keeps = strstr(line, "error: ") || strstr(line, "ERROR: ") ||
                    (!is_ours && (strstr(line, ": warning: ") || (out->length && strstr(line, ": note: "))));
        if (keeps)
            strbuf_printf(out, "%s%s", out->length ? "\n" : "", line);
    }
}

struct error *runtime_kbuild_script(const struct runtime *runtime, const char *c_text, const char *embedded_c,
                                    struct strbuf *image)
{
    /* The folder is kept, so that make compiles only the next script. */
    AUTO_ARENA struct arena arena = {0};
    const char *folder = NULL;
    const char *name = entry_name(&arena, runtime, "-kbuild");
    TRY(cache_get(&arena, &(struct cache_entry){"runtimes", name, fill_sources, (void *)runtime, .limit = 32},
                  &folder));
    AUTO_CLOSE int lock = -1;
    TRY(cache_lock(folder, &lock));
    TRY(update_file(arena_printf(&arena, "%s/" RUNTIME_STUB ".c", folder), c_text));
    TRY(update_file(arena_printf(&arena, "%s/embedded.c", folder), embedded_c));
    AUTO_STRBUF struct strbuf log = {0}, messages = {0};
    struct error *error =
        kbuild_run(runtime->target, &(struct kbuild_request){folder, ARGV(name_variable), .log = &log});
    if (embedded_c)
        keep_messages(log.data, folder, &messages);
    if (error && messages.length) {
        error_free(error);
        return error_new("the embedded C does not compile:\n%s", messages.data);
    }
    if (messages.length)
        fprintf(stderr, "%s\n", messages.data);
    return error ?: file_read(arena_printf(&arena, "%s/" RUNTIME_NAME ".ko", folder), 1 << 30, image);
}
