// SPDX-License-Identifier: GPL-2.0-only
#include "probes/process_returns.h"

#include <fnmatch.h>
#include <string.h>

/* The runtime can sign a true return address again, but only with the usual key. */
static bool signs_with_key_b(const struct process_file *file, uint64_t offset)
{
    const uint32_t pacibsp = 0xd503237f;
    uint32_t code[2];
    program_image_bytes(&file->image, offset, code, sizeof(code));
    return file->image.arch == arch_named("arm64") && (code[0] == pacibsp || code[1] == pacibsp);
}

const char *process_why_no_return(const struct process_file *file, const char *symbol, uint64_t offset)
{
    static const struct {
        const char *symbol, *reason;
    } denied[] = {
        {"*setjmp*", "returns more than once"},
        {"*vfork", "returns more than once"},
        {"*[gs]etcontext", "returns more than once"},
        {"*swapcontext", "changes stacks"},
        {"*clone", "changes stacks"},
        {"*clone3", "changes stacks"},
        {"_start", "is not called"},
        {"__restore_rt", "is not called"},
        {"_dl_runtime_*", "is not called"},
        {"_dl_tlsdesc_*", "is not called as a function is"},
        {"_Unwind_*", "reads its own return address"},
        {"uw_*", "reads its own return address"},
        {"*dl_iterate_phdr", "reads its own return address"},
        {"_dl_find_object*", "runs while the stack is being unwound"},
        {"*dl*open", "reads its own return address"},
        {"*dl*sym", "reads its own return address"},
        {"*mcount", "reads its own return address"},
        {"__fentry__", "reads its own return address"},
    };
    if (file->image.is_go)
        return "is in a Go program, which moves its stacks and would crash at a return address that it does "
               "not know";
    if (file->image.stack_walker && fnmatch(file->image.stack_walker->functions, symbol, FNM_EXTMATCH) == 0)
        return file->image.stack_walker->reason;
    if (file->image.switches_stacks)
        return "is in a program that switches between stacks with makecontext, which return probes cannot "
               "follow";
    if (file->image.has_exceptions && signs_with_key_b(file, offset))
        return "signs its return address with key B, so an exception could not be let through it";
    for (size_t i = 0; i < COUNT_OF(denied); i++)
        if (fnmatch(denied[i].symbol, symbol, 0) == 0)
            return denied[i].reason;
    return NULL;
}

struct unwinding_function {
    const char *symbol;
    /*
     * A file may have an unwinder of its own, and no symbols for it. But any unwinder must ask the C library
     * for the tables of a function, before it reads that function's return address.
     */
    bool finds_tables;
    bool lists_files;
};

static const struct unwinding_function *unwinding_function_named(const char *symbol)
{
    static const struct unwinding_function functions[] = {
        {.symbol = "_Unwind_RaiseException"},
        {.symbol = "_Unwind_ForcedUnwind"},
        {.symbol = "_Unwind_Backtrace"},
        {"_dl_find_object", .finds_tables = true},
        {"dl_iterate_phdr", .finds_tables = true, .lists_files = true},
        /* Ruby loads callcc, which copies the stack. From then on the runtime follows none of its calls. */
        {.symbol = "ruby_Init_Continuation_body"},
    };
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (strcmp(symbol, functions[i].symbol) == 0)
            return &functions[i];
    return NULL;
}

static void add_unwinders_of(struct probe_resolver *resolver, const struct site *model,
                             struct program_file path, site_vec *sites)
{
    /* Tables are looked up for each frame of each exception, which other programs should not pay for. */
    struct site narrowed = *model;
    if (model->process.file->image.is_executable)
        narrowed.process.place.program = model->module;
    const char *problem;
    const struct process_file *file = process_file_open(resolver, path, &problem);
    for (size_t i = 0; file && i < file->image.functions.count; i++) {
        const struct program_function *function = &file->image.functions.items[i];
        const struct unwinding_function *kind = unwinding_function_named(function->symbol);
        struct site *site =
            kind ? process_site_like(resolver, kind->finds_tables ? &narrowed : model, file, function) : NULL;
        if (!site)
            continue;
        site->process.place.lists_files = kind->lists_files;
        VEC_PUSH_IN(resolver->arena, sites, site);
    }
}

void process_unwinders(struct probe_resolver *resolver, const struct site *model, site_vec *sites)
{
    static const char *const usual[] = {"libgcc_s.so.1", "libunwind.so.1", "libc.so.6"};
    static const char *const if_needed[] = {"libc.musl-*", "libc.so", "libruby*"};
    struct target *target = resolver->target;
    program_file_vec files = {0};
    struct program_file file = model->process.file->file;
    VEC_PUSH_IN(resolver->arena, &files, file);
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        target_find_libraries(target, resolver->arena, &file, usual[i], &files);
    for (size_t i = 0; i < COUNT_OF(if_needed); i++)
        target_find_libraries(target, resolver->arena, &file, if_needed[i], &files);
    /* A program may have its own, and be calling a library that is probed. */
    if (process_main_program(resolver, model, &file))
        VEC_PUSH_IN(resolver->arena, &files, file);
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (target_find_library(target, usual[i], &file))
            VEC_PUSH_IN(resolver->arena, &files, file);
    VEC_EACH(each, &files)
        add_unwinders_of(resolver, model, *each, sites);
}
