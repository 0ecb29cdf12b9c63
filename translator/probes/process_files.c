// SPDX-License-Identifier: GPL-2.0-only
/* From an address in a program's file to a site, and what may be done there. */
#include "probes/process.h"

#include "debuginfo/files.h"
#include "probes/process_returns.h"
#include "target/go_stack_check.h"

#include <inttypes.h>
#include <string.h>

struct process_file *process_file_open(struct probe_resolver *resolver, struct program_file file,
                                       const char **problem)
{
    struct process_file *opened = table_get(&resolver->process_files, file.path);
    if (opened)
        return opened;
    opened = ARENA_NEW(resolver->arena, struct process_file);
    opened->file = file;
    struct error *error = program_image_read(resolver->arena, file.source, &opened->image);
    if (!error && opened->image.is_32_bit)
        error = error_new(
            "%s is a 32-bit program, whose code pmtap cannot probe; .begin, .end and .syscall do work",
            file.source);
    if (!error && opened->image.arch != arch_named(resolver->target->arch))
        error = error_new("%s is not a program for %s", file.source, resolver->target->arch);
    if (error) {
        *problem = arena_strdup(resolver->arena, error->message);
        error_free(error);
        return NULL;
    }
    table_set(resolver->arena, &resolver->process_files, file.path, opened);
    return opened;
}

void process_file_add_symbols(struct probe_resolver *resolver, struct process_file *file,
                              enum dwarf_need need)
{
    const char *path =
        file->image.has_symbol_table ? NULL
        : need == DWARF_NEEDED   ? debug_file_downloaded(resolver->arena, resolver->target, file->file.path)
        : file->tried_debug_file ? NULL
                                 : debug_file_installed(resolver->arena, resolver->target, file->file.path);
    file->tried_debug_file = true;
    if (path)
        program_image_add_symbols(resolver->arena, path, &file->image);
}

bool function_is_entry(const struct program_function *function)
{
    return !strstr(function->symbol, ".cold") && !strstr(function->symbol, ".part.");
}

bool process_site_place(struct probe_resolver *resolver, struct site *site, const struct process_file *file,
                        struct process_scope scope, uint64_t address)
{
    uint64_t offset, code;
    if (!program_image_offset(&file->image, address, &offset))
        return false;
    program_image_bytes(&file->image, offset, &code, sizeof(code));
    site->family = PT_FAMILY_PROCESS;
    site->variant = "process";
    site->module = file->file.path;
    site->identity = arena_printf(resolver->arena, "process %s+%" PRIx64 " in %s %u", file->file.path, offset,
                                  scope.program ?: "", scope.pid);
    site->process = (struct process_site){
        .file = file,
        .place = {.offset = offset,
                  .address = address,
                  .file_size = file->image.size,
                  .code = code,
                  .program = scope.program,
                  .pid = scope.pid,
                  .is_for_all = resolver->probes_all_tasks || scope.pid},
    };
    return true;
}

bool process_site_at_function(struct probe_resolver *resolver, struct site *site,
                              const struct process_file *file, struct process_scope scope,
                              const struct program_function *function)
{
    const uint32_t skipped = go_stack_check_size(&file->image, function)
                                 ?: resolver->code_reader.misread_size(&file->image, function);
    if (!process_site_place(resolver, site, file, scope, function->address + skipped))
        return false;
    site->process.skipped = skipped;
    site->process.size = function->size;
    site->process.place.loops = !skipped && resolver->code_reader.loops_to_entry(&file->image, function);
    /* A statement at the same address does fire at each turn. */
    if (site->process.place.loops)
        site->identity = arena_printf(resolver->arena, "%s called", site->identity);
    site->function = function_is_entry(function) ? function->name : function->symbol;
    site->process.symbol = function->symbol;
    if (function_is_entry(function))
        site->process.origin =
            arena_printf(resolver->arena, "%s:%.*s", site->module,
                         (int)strcspn(function->symbol, file->image.is_go ? "" : "."), function->symbol);
    site->process.joins = function->is_global || strchr(function->symbol, '.');
    site->process.no_return = process_why_no_return(file, function->symbol);
    return true;
}

struct site *process_site_like(struct probe_resolver *resolver, const struct site *model,
                               const struct process_file *file, const struct program_function *function)
{
    const struct process_scope scope = {model->process.place.program, model->process.place.pid};
    struct site *site = ARENA_NEW(resolver->arena, struct site);
    *site = (struct site){.point = arena_printf(resolver->arena, "%s:%s", file->file.path, function->name),
                          .place = PLACE_ENTRY};
    return process_site_at_function(resolver, site, file, scope, function) ? site : NULL;
}

uint32_t process_every_function(struct probe_resolver *resolver, const struct site *model, site_vec *sites)
{
    const struct process_file *file = model->process.file;
    uint32_t left_out = 0;
    VEC_EACH(function, &file->image.functions) {
        struct site *site = function->is_indirect || strstr(function->symbol, ".cold")
                                ? NULL
                                : process_site_like(resolver, model, file, function);
        if (site && !site->process.no_return)
            VEC_PUSH_IN(resolver->arena, sites, site);
        left_out += site && site->process.no_return;
    }
    return left_out;
}

bool process_main_program(struct probe_resolver *resolver, const struct site *model,
                          struct program_file *file)
{
    const char *program = model->process.place.program ?: resolver->command;
    return program && target_find_program(resolver->target, program, file);
}

static void add_start_of(struct probe_resolver *resolver, const struct site *model,
                         const struct process_file *file, site_vec *sites)
{
    if (!file || !file->image.entry)
        return;
    /* On arm64 the first instruction is a nop, which the kernel need not step. */
    const struct program_function start = {
        "_start", "_start", .address = file->image.entry + (program_image_is_arm64(&file->image) ? 4 : 0)};
    struct site *site = process_site_like(resolver, model, file, &start);
    if (site)
        VEC_PUSH_IN(resolver->arena, sites, site);
}

void process_starts(struct probe_resolver *resolver, const struct site *model, site_vec *sites)
{
    struct program_file program;
    const char *problem;
    add_start_of(resolver, model, model->process.file, sites);
    if (process_main_program(resolver, model, &program))
        add_start_of(resolver, model, process_file_open(resolver, program, &problem), sites);
}
