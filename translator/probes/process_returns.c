// SPDX-License-Identifier: GPL-2.0-only
#include "probes/process_returns.h"

#include <fnmatch.h>
#include <string.h>

const char *process_why_no_return(const struct process_file *file, const char *symbol)
{
    if (file->image.is_go)
        return "is in a Go program, which moves its stacks, so that a return cannot be paired with its call";
    if (fnmatch("@(*.cold*|_start|__restore_rt|_dl_runtime_*)", symbol, FNM_EXTMATCH) == 0)
        return "is not called";
    return NULL;
}

static enum pt_skipping skipping_of(const char *symbol)
{
    static const char *const long_jumps[] = {"longjmp", "_longjmp", "siglongjmp", "__longjmp_chk"};
    for (size_t i = 0; i < COUNT_OF(long_jumps); i++)
        if (strcmp(symbol, long_jumps[i]) == 0)
            return PT_LONG_JUMPS;
    return strcmp(symbol, "__cxa_begin_catch") == 0 || strstr(symbol, "__rust_panic_cleanup")
               ? PT_CATCHES
               : PT_SKIPS_NOTHING;
}

static void add_skipping_sites_of(struct probe_resolver *resolver, const struct site *model,
                                  struct program_file path, site_vec *sites)
{
    const char *problem;
    const struct process_file *file = process_file_open(resolver, path, &problem);
    for (size_t i = 0; file && i < file->image.functions.count; i++) {
        const struct program_function *function = &file->image.functions.items[i];
        const enum pt_skipping skipping = skipping_of(function->symbol);
        struct site *site = skipping ? process_site_like(resolver, model, file, function) : NULL;
        if (!site)
            continue;
        site->process.place.skipping = skipping;
        VEC_PUSH_IN(resolver->arena, sites, site);
    }
}

void process_skipping_sites(struct probe_resolver *resolver, const struct site *model, site_vec *sites)
{
    static const char *const usual[] = {"libc.so.6", "libstdc++.so.6", "libc++abi.so.1"};
    static const char runtimes[] = "lib@(c.so*|c.musl-*|stdc++.so*|c++abi.so*)";
    const struct process_file *probed = model->process.file;
    struct target *target = resolver->target;
    program_file_vec files = {0};
    struct program_file file = probed->file;
    struct site narrowed = *model;
    VEC_PUSH_IN(resolver->arena, &files, file);
    target_find_libraries(target, resolver->arena, &file, runtimes, &files);
    /* Other programs should not pay for these. But any program may be calling a library that is probed. */
    if (probed->image.is_executable) {
        narrowed.process.place.program = model->module;
    } else {
        if (process_main_program(resolver, model, &file)) {
            target_add_once(target, resolver->arena, file, &files);
            target_find_libraries(target, resolver->arena, &file, runtimes, &files);
        }
        for (size_t i = 0; i < COUNT_OF(usual); i++)
            if (target_find_library(target, &probed->file, usual[i], &file))
                target_add_once(target, resolver->arena, file, &files);
    }
    VEC_EACH(each, &files)
        add_skipping_sites_of(resolver, &narrowed, *each, sites);
}
