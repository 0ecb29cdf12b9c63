// SPDX-License-Identifier: GPL-2.0-only
/* Which programs and libraries a script's handlers know. */
#include "probes/process.h"

#include "base/file.h"

#include <stdio.h>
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

/* A running process shows what it has loaded, with dlopen too, as it sees the files. */
static void find_mapped(struct probe_resolver *resolver, const char *program, program_file_vec *files)
{
    const size_t length = strlen(program) - strlen("/exe");
    AUTO_STRBUF struct strbuf maps = {0};
    error_free(
        file_read(arena_printf(resolver->arena, "%.*s/maps", (int)length, program), SIZE_MAX / 2, &maps));
    char *rest = maps.data;
    for (char *line; (line = strsep(&rest, "\n"));) {
        const char *path = strchr(line, '/');
        struct program_file file;
        if (!path || !strstr(line, " r-xp "))
            continue;
        const char *in_its_root = arena_printf(resolver->arena, "%.*s/root%s", (int)length, program, path);
        if (target_find_program(resolver->target, file_is_same(path, in_its_root) ? path : in_its_root,
                                &file))
            VEC_PUSH_IN(resolver->arena, files, file);
    }
}

bool process_describe(struct probe_resolver *resolver, const char *written, unsigned parts)
{
    struct program_file program;
    program_file_vec files = {0};
    if (!target_find_program(resolver->target, written, &program) &&
        (strchr(written, '/') || !target_find_library(resolver->target, written, &program)))
        return false;
    if (strncmp(program.path, "/proc/", strlen("/proc/")) == 0 && has_suffix(program.path, "/exe"))
        find_mapped(resolver, program.path, &files);
    if (!files.count)
        target_find_libraries(resolver->target, resolver->arena, &program, "*", &files);
    /* Of two paths to one file, a handler shows the first. */
    VEC_EACH(file, &files)
        describe(resolver, *file, parts);
    return describe(resolver, program, parts);
}
