// SPDX-License-Identifier: GPL-2.0-only
#include "build/header_types.h"

#include "base/cache.h"
#include "base/process.h"
#include "base/tree.h"
#include "build/kbuild.h"
#include "target/arch.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define ALL_TYPES "-fno-eliminate-unused-debug-types"

struct header_job {
    struct arena *arena;
    struct target *target;
    const char *source;
};

static struct error *write_in(const struct header_job *job, const char *folder, const char *name,
                              const char *text)
{
    return file_replace(arena_printf(job->arena, "%s/%s", folder, name), text, strlen(text));
}

static const char *compiler_for(const struct header_job *job)
{
    return arena_printf(job->arena, "%sgcc", arch_tool_prefix(arch_named(job->target->arch)));
}

static struct error *fill_from_kernel(void *context, const char *draft)
{
    const struct header_job *job = context;
    TRY(write_in(job, draft, "Kbuild", "obj-m := types.o\nccflags-y := " ALL_TYPES "\n"));
    TRY(write_in(job, draft, "types.c", job->source));
    return kbuild_run(job->target, &(struct kbuild_request){draft, .with_dwarf = true});
}

static struct error *fill_from_program(void *context, const char *draft)
{
    const struct header_job *job = context;
    TRY(write_in(job, draft, "types.i", job->source));
    return process_run(
        &(struct process_spec){ARGV(compiler_for(job), "-c", "-g", ALL_TYPES, "types.i"), .folder = draft});
}

/* A program's headers can change at any time, so the key is what they hold. */
static struct error *preprocess(struct header_job *job, const char *includes)
{
    AUTO_CLOSE int input = memfd_create("pmtap-headers", MFD_CLOEXEC);
    TRY(file_write_fd(input, "the list of headers", includes, strlen(includes)));
    lseek(input, 0, SEEK_SET);
    AUTO_STRBUF struct strbuf text = {0};
    TRY(process_read(
        &(struct process_spec){ARGV(compiler_for(job), "-E", "-D_GNU_SOURCE", "-"), .input = input}, &text));
    job->source = arena_printf(job->arena, "%s\nvoid pmtap_types(void) {}\n", strbuf_text(&text));
    return NULL;
}

struct error *header_types_build(struct arena *arena, struct target *target, bool of_kernel,
                                 const char *includes, const char **path)
{
    struct header_job job = {
        arena, target,
        arena_printf(arena, "#include <linux/module.h>\n%sMODULE_LICENSE(\"GPL\");\n", includes)};
    struct digest key = digest_start();
    TRY(of_kernel ? kbuild_digest_kernel(target, &key) : preprocess(&job, includes));
    kbuild_digest_tools(arena, target, &key);
    digest_add_string(&key, job.source);
    const char *folder = NULL;
    TRY(cache_get(arena,
                  &(struct cache_entry){"headers", digest_text(&key).hex,
                                        of_kernel ? fill_from_kernel : fill_from_program, &job, .limit = 100},
                  &folder));
    *path = arena_printf(arena, "%s/types.%s", folder, of_kernel ? "ko" : "o");
    return NULL;
}
