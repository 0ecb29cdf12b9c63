// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/programs/symbols.h"

#include "base/file.h"
#include "debuginfo/files.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct program_symbols *program_symbols_read(struct symtab *symtab, struct program_file file)
{
    struct program_symbols *symbols = ARENA_NEW(symtab->arena, struct program_symbols);
    struct program_image *image = &symbols->image;
    struct error *error = program_image_read(symtab->arena, file.source, image);
    const bool is_usable = !error && image->arch == arch_named(symtab->target->arch);
    error_free(error);
    if (!is_usable)
        return NULL;
    const char *debug_file =
        image->has_symbol_table ? NULL : debug_file_installed(symtab->arena, symtab->target, file.path);
    if (debug_file)
        program_image_add_symbols(symtab->arena, debug_file, image);
    program_image_sort(image);
    symbols->file = file;
    symbols->functions = ARENA_ARRAY(symtab->arena, struct function *, image->functions.count);
    return symbols;
}

/* Overloads share a name, and so may static functions and a function's parts. */
static uint32_t instance_of(const struct program_image *image, const struct program_function *function)
{
    uint32_t before = 0;
    for (const struct program_function *each = image->functions.items; each < function; each++)
        before += each->address != each[1].address && strcmp(each->name, function->name) == 0;
    return before;
}

struct function *program_function_at(struct symtab *symtab, struct program_symbols *symbols, uint64_t address)
{
    const struct program_function *all = symbols->image.functions.items;
    size_t after = 0;
    for (size_t end = symbols->image.functions.count; after < end;) {
        const size_t middle = (after + end) / 2;
        if (all[middle].address <= address)
            after = middle + 1;
        else
            end = middle;
    }
    if (!after || address - all[after - 1].address >= all[after - 1].size)
        return NULL;
    const struct program_function *found = &all[after - 1];
    const struct function function = {
        found->name,        symbols->file.path,        found->address,      found->size,
        .program = symbols, .is_dwarf_searched = true, .is_in_dwarf = true, .dwarf_address = found->address};
    if (!symbols->functions[after - 1]) {
        symbols->functions[after - 1] = arena_copy(symtab->arena, &function, sizeof(function));
        symbols->functions[after - 1]->instance = instance_of(&symbols->image, found);
    }
    return symbols->functions[after - 1];
}

void program_function_decode(struct symtab *symtab, struct function *function)
{
    uint64_t offset;
    if (function->is_code_asked || function->size > PT_MAX_CODE_SIZE ||
        !program_image_offset(&function->program->image, function->start, &offset))
        return;
    function->is_code_asked = true;
    AUTO_CLOSE int fd = open(function->program->file.source, O_RDONLY | O_CLOEXEC);
    uint8_t *code = ARENA_ARRAY(symtab->arena, uint8_t, function->size);
    if (pread(fd, code, function->size, (off_t)offset) != (ssize_t)function->size)
        return;
    function->code = (byte_vec){.items = code, .count = function->size};
    error_free(disassemble(symtab->arena, symtab->target->arch, function->start, code, function->size,
                           &function->instructions));
}
