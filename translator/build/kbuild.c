// SPDX-License-Identifier: GPL-2.0-only
#include "build/kbuild.h"

#include "base/process.h"
#include "base/tree.h"
#include "build/plain_paths.h"
#include "target/arch.h"
#include "target/headers.h"
#include "target/llvm.h"

#include <signal.h>
#include <string.h>

/* That of Linux 5.18 and later, so that one module's source suits every guest. */
#define DIALECT "-std=gnu11 -Wno-declaration-after-statement"

bool kbuild_is_source(const char *name)
{
    static const char *const products[] = {".o", ".ko", ".mod", ".mod.c", ".order", ".symvers", "~"};
    for (size_t i = 0; i < COUNT_OF(products); i++) {
        if (has_suffix(name, products[i]))
            return false;
    }
    return name[0] != '.';
}

/* Only kbuild knows which of these it will run, and asking it takes longer than a whole build. */
void kbuild_digest_tools(struct arena *arena, struct target *target, struct digest *digest)
{
    const char *prefix = arch_tool_prefix(arch_named(target->arch));
    const char *tools[] = {
        arena_printf(arena, "%sgcc", prefix),
        arena_printf(arena, "%sgcc-%ld", prefix, target_tool_version(target, "CONFIG_GCC_VERSION")),
        arena_printf(arena, "%sld", prefix),
        target_config(target, "CONFIG_CC_IS_CLANG") ? llvm_compiler(arena, target) : "make",
    };
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        file_digest_identity(program_find(arena, tools[i]), digest);
}

struct error *kbuild_digest_kernel(struct target *target, struct digest *digest)
{
    static const char *const witnesses[] = {".config", "Module.symvers", "include/generated/autoconf.h",
                                            "include/generated/utsversion.h", "vmlinux"};
    AUTO_ARENA struct arena arena = {0};
    TRY(headers_check_installed(target));
    digest_add_string(digest, target->build_tree);
    digest_add_string(digest, target->release);
    for (size_t i = 0; i < COUNT_OF(witnesses); i++)
        file_digest_identity(arena_printf(&arena, "%s/%s", target->build_tree, witnesses[i]), digest);
    return NULL;
}

static struct error *check_tools(struct arena *arena, struct target *target)
{
    TRY(program_require("make", "make"));
    if (target_config(target, "CONFIG_CC_IS_CLANG"))
        return program_require(llvm_compiler(arena, target), "clang");
    const struct arch *arch = arch_named(target->arch);
    return program_require(arena_printf(arena, "%sgcc", arch_tool_prefix(arch)), arch_tool_packages(arch));
}

static const char *const *make_arguments(struct arena *arena, struct target *target,
                                         const struct plain_paths *paths,
                                         const struct kbuild_request *request)
{
    string_vec argv = {0};
    argv_add_make(arena, &argv);
    argv_add(arena, &argv,
             ARGV("-C", paths->tree, arena_printf(arena, "M=%s", paths->folder),
                  arena_printf(arena, "ARCH=%s", target->arch),
                  arena_printf(arena, "CROSS_COMPILE=%s", arch_tool_prefix(arch_named(target->arch))),
                  /* The loader needs no BTF, and making it needs pahole. */
                  "CONFIG_DEBUG_INFO_BTF_MODULES="));
    if (target_config(target, "CONFIG_CC_IS_CLANG")) {
        VEC_PUSH_IN(arena, &argv, arena_printf(arena, "CC=%s", llvm_compiler(arena, target)));
        if (target_config(target, "CONFIG_LD_IS_LLD")) {
            const char *suffix = llvm_suffix(arena, target, "ld.lld");
            VEC_PUSH_IN(arena, &argv, arena_printf(arena, "LLVM=%s", *suffix ? suffix : "1"));
        }
    }
    /* DWARF names each file from the module's folder. The assembler maps a folder's name without a slash. */
    if (request->with_dwarf)
        argv_add(arena, &argv,
                 ARGV(arena_printf(arena, "KCFLAGS=-g " DIALECT " -ffile-prefix-map=%s/=", paths->folder),
                      arena_printf(arena, "KAFLAGS=-g -fdebug-prefix-map=%s=.", paths->folder)));
    if (request->variables)
        argv_add(arena, &argv, request->variables);
    VEC_PUSH_IN(arena, &argv, "modules");
    return argv_finish(arena, &argv);
}

struct error *kbuild_run(struct target *target, const struct kbuild_request *request)
{
    AUTO_ARENA struct arena arena = {0};
    TRY(check_tools(&arena, target));

    if (request->title)
        notice("%s", request->title);
    CLEANUP(plain_paths_close)
    struct plain_paths paths = {.real_tree = target->build_tree, .real_folder = request->folder};
    TRY(plain_paths_open(&arena, &paths));
    struct job make;
    TRY(job_start(&(struct process_spec){.argv = make_arguments(&arena, target, &paths, request),
                                         .death_signal = SIGTERM},
                  &make));
    make.name = "kbuild";
    return job_finish(&make, request->log) ?: plain_paths_bring_back(&arena, &paths);
}
