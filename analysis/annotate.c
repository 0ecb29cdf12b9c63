// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/annotate.h"

#include "analysis/programs/symbols.h"
#include "debuginfo/code.h"

#include <inttypes.h>
#include <string.h>

static const char *text_of(struct symtab *symtab, const struct function *function,
                           const struct instruction *instruction)
{
    if (!instruction->target)
        return instruction->text;
    const uint64_t target = instruction->target;
    const struct function *holder = target - function->start < function->size ? function
                                    : function->program
                                        ? program_function_at(symtab, function->program, target)
                                        : symtab_function_at(symtab, target);
    if (!holder)
        return arena_printf(symtab->arena, "%s %#" PRIx64, instruction->text, target);
    if (target == holder->start)
        return arena_printf(symtab->arena, "%s %s", instruction->text, holder->name);
    return arena_printf(symtab->arena, "%s %s+%#" PRIx64, instruction->text, holder->name,
                        target - holder->start);
}

struct listed_instruction annotate(struct symtab *symtab, struct function *function,
                                   const struct instruction *instruction)
{
    struct listed_instruction listed = {.offset = instruction->offset,
                                        .size = instruction->size,
                                        .text = text_of(symtab, function, instruction)};
    const char *module = strcmp(function->module, "kernel") == 0 ? NULL : function->module;
    struct dwarf_file *dwarf = debuginfo_dwarf(symtab->debuginfo, module, DWARF_IF_INSTALLED);
    if (dwarf && !function->is_dwarf_searched) {
        function->is_dwarf_searched = true;
        function->is_in_dwarf = code_address_of(dwarf, function->name, symtab_instance(symtab, function),
                                                &function->dwarf_address);
    }
    unsigned line = 0;
    const char *file = dwarf && function->is_in_dwarf
                           ? code_line_at(dwarf, function->dwarf_address, instruction->offset, &line)
                           : NULL;
    listed.file = file ? arena_strdup(symtab->arena, file) : NULL;
    listed.line = line;
    return listed;
}
