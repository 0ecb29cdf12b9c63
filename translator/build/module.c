// SPDX-License-Identifier: GPL-2.0-only
#include "build/module.h"

#include "base/cache.h"
#include "base/module_image.h"
#include "base/process.h"
#include "build/kbuild.h"
#include "build/relink.h"
#include "build/runtime.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct module_job {
    struct arena *arena;
    const struct module_request *request;
    struct runtime runtime;
    const char *name;
    const char *module; /* the newest file */
};

static const char *module_in(const struct module_job *job, const char *folder)
{
    return arena_printf(job->arena, "%s/%s.ko", folder, job->name);
}

struct error *module_sign(struct target *target, const char *key, const char *certificate, const char *module)
{
    const char *hash = target_config(target, "CONFIG_MODULE_SIG_HASH");
    AUTO_FREE char *signer = xasprintf("%s/scripts/sign-file", target->build_tree);
    struct error *error =
        process_run(&(struct process_spec){.argv = ARGV(signer, hash ?: "sha256", key, certificate, module)});
    return error ? error_wrap(error, "cannot sign the module with %s", key) : NULL;
}

static struct error *link_by_kbuild(struct module_job *job, const char *module)
{
    AUTO_STRBUF struct strbuf image = {0};
    TRY(runtime_kbuild_script(&job->runtime, job->request->c_text, job->request->embedded_c, &image));
    TRY(module_image_rename(&image, job->name));
    return file_replace(module, image.data, image.length);
}

/* Makes no module if the script needs a symbol that this runtime lacks. */
static struct error *link_with_runtime(struct module_job *job, const char *work)
{
    const struct module_request *request = job->request;
    const struct runtime *runtime = &job->runtime;
    struct digest identity = runtime->key;
    digest_add_string(&identity, basename(runtime->folder));
    digest_add_string(&identity, request->c_text);
    const struct digest_text build_id = digest_text(&identity);
    const struct relink_request relink = {
        runtime->folder, work,         request->c_text,           module_in(job, work),
        job->name,       build_id.hex, &request->start->compiler, request->verbosity};
    return file_exists(arena_printf(job->arena, "%s/" RUNTIME_OBJECT, runtime->folder))
               ? relink_script(runtime->target, &relink)
               : NULL;
}

static struct error *blame_script(struct error *error)
{
    return error
               ? error_hint(error_wrap(error, "cannot build the script's module"), "-k keeps the generated C")
               : NULL;
}

static struct error *write_source(struct module_job *job, const char *work, const char *name,
                                  const char *text)
{
    return text ? file_replace(arena_printf(job->arena, "%s/%s", work, name), text, strlen(text)) : NULL;
}

/* Leaves NAME.ko in the folder, beside what it was made from. */
static struct error *build_in(struct module_job *job, const char *work)
{
    const struct module_request *request = job->request;
    const char *module = module_in(job, work);
    TRY(blame_script(write_source(job, work, "script.c", request->c_text)
                         ?: write_source(job, work, "embedded.c", request->embedded_c)));
    /* Embedded C can import anything, so it has no use for the runtime that is ready to link. Only the
     * compiler can tell that a script calls a function of the extras, but its table may show the need sooner.
     */
    for (bool needs_extras = strstr(request->c_text, "&pt_extras");
         !request->embedded_c && !job->runtime.has_extras && !file_exists(module); needs_extras = true) {
        TRY(runtime_build(job->arena, &job->runtime, needs_extras));
        TRY(blame_script(link_with_runtime(job, work)));
    }
    return file_exists(module) ? NULL : blame_script(link_by_kbuild(job, module));
}

static struct error *fill_module(void *context, const char *draft)
{
    return build_in(context, draft);
}

/* A name and a signature are given to a copy, so that neither needs the compiler again. */
static struct error *fill_copy(void *context, const char *draft)
{
    const struct module_job *job = context;
    AUTO_STRBUF struct strbuf image = {0};
    TRY(file_read(job->module, 1 << 30, &image));
    TRY(module_image_rename(&image, job->name));
    TRY(file_replace(module_in(job, draft), image.data, image.length));
    const char *key = job->request->sign_key;
    return key ? module_sign(job->runtime.target, key, job->request->sign_cert, module_in(job, draft)) : NULL;
}

static struct error *get_cached(struct module_job *job, const struct digest *key,
                                struct error *(*fill)(void *context, const char *draft))
{
    const char *folder = NULL;
    TRY(cache_get(job->arena, &(struct cache_entry){"modules", digest_text(key).hex, fill, job, .limit = 500},
                  &folder));
    job->module = module_in(job, folder);
    return NULL;
}

static struct error *build_kept(struct module_job *job)
{
    const char *temporary = getenv("TMPDIR");
    char *work =
        arena_printf(job->arena, "%s/pmtap-XXXXXX", temporary && *temporary == '/' ? temporary : "/tmp");
    if (!mkdtemp(work))
        return error_errno(errno, "cannot create the folder %s", work);
    notice("keeping the temporary folder %s", work);
    job->module = module_in(job, work);
    return build_in(job, work);
}

static struct error *copy_out(const char *module, const char *destination)
{
    AUTO_STRBUF struct strbuf image = {0};
    TRY(file_read(module, 1 << 30, &image));
    return file_replace(destination, image.data, image.length);
}

static struct error *name_and_sign(struct module_job *job, struct digest key)
{
    const struct module_request *request = job->request;
    job->name = request->name ?: request->run_name ?: job->name;
    digest_add_string(&key, job->name);
    if (request->sign_key) {
        TRY(file_digest(request->sign_cert, &key));
        digest_add_string(&key, request->sign_key);
        file_digest_identity(request->sign_key, &key);
    }
    return get_cached(job, &key, fill_copy);
}

void module_start(struct arena *arena, struct target *target, const char *runtime, unsigned verbosity,
                  struct module_start *start)
{
    module_abandon(start);
    struct error *error = runtime_identify(arena, target, runtime, &start->runtime);
    const char *built = error ? NULL : runtime_find(arena, &start->runtime);
    if (built)
        relink_start_compiler(target, built, verbosity, &start->compiler);
    if (error)
        module_abandon(start);
    error_free(error);
}

void module_abandon(struct module_start *start)
{
    waiting_tool_dismiss(&start->compiler);
    *start = (struct module_start){0};
}

static void abandon_start(struct module_start **start)
{
    module_abandon(*start);
}

struct error *module_build(struct arena *arena, struct target *target, const struct module_request *request,
                           const char **path)
{
    CLEANUP(abandon_start) struct module_start *start = request->start;
    struct module_job job = {.arena = arena, .request = request, .runtime = start->runtime};
    if (!job.runtime.target)
        TRY(runtime_identify(arena, target, request->runtime, &job.runtime));
    struct digest key = job.runtime.key;
    digest_add_string(&key, request->c_text);
    if (request->embedded_c)
        digest_add_string(&key, request->embedded_c);
    job.name = arena_printf(arena, "pmtap_%.16s", digest_text(&key).hex);
    TRY(request->keep ? build_kept(&job) : get_cached(&job, &key, fill_module));
    if (request->name || request->run_name || request->sign_key)
        TRY(name_and_sign(&job, key));
    *path = request->name ? arena_printf(arena, "%s.ko", job.name) : job.module;
    return request->name ? copy_out(job.module, *path) : NULL;
}
