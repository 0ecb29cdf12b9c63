// SPDX-License-Identifier: GPL-2.0-only
/* Which programs and libraries a script's handlers know. */
#include "probes/process.h"

#include <string.h>

uint32_t process_number_program(struct probe_resolver *resolver, const char *path)
{
    VEC_EACH(known, &resolver->programs)
        if (strcmp(known->path, path) == 0)
            return (uint32_t)(known - resolver->programs.items) + 1;
    VEC_PUSH_IN(resolver->arena, &resolver->programs, {.path = path});
    return (uint32_t)resolver->programs.count;
}

static bool describe(struct probe_resolver *resolver, struct program_file path, unsigned parts)
{
    const char *problem;
    struct process_file *file = process_file_open(resolver, path, &problem);
    const uint32_t number = file ? process_number_program(resolver, path.path) : 0;
    struct program_tables *tables = file ? &resolver->programs.items[number - 1] : NULL;
    if (!tables || tables->is_described)
        return tables;
    process_file_add_symbols(resolver, file, DWARF_IF_INSTALLED);
    program_tables_add_functions(resolver->arena, &file->image, tables);
    if (parts & PROGRAM_FRAMES)
        program_tables_add_frames(resolver->arena, &file->image, tables);
    struct dwarf_file *dwarf =
        parts & PROGRAM_LINES ? debuginfo_dwarf(resolver->debuginfo, path.path, DWARF_NEEDED) : NULL;
    if (dwarf)
        program_tables_add_lines(resolver->arena, &file->image, dwarf, tables);
    return true;
}

bool process_describe(struct probe_resolver *resolver, const char *written, unsigned parts)
{
    struct program_file program;
    program_file_vec files = {0};
    if (!target_find_program(resolver->target, written, &program) &&
        (strchr(written, '/') || !target_find_library(resolver->target, NULL, written, &program)))
        return false;
    target_find_libraries(resolver->target, resolver->arena, &program, "*", &files);
    /* Of two paths to one file, a handler shows the first. */
    VEC_EACH(file, &files)
        describe(resolver, *file, parts);
    return describe(resolver, program, parts);
}
