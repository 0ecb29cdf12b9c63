// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/symtab.h"

#include "analysis/lines.h"
#include "debuginfo/code.h"

#include <ctype.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__asm__(".pushsection .rodata\n.global atlas_script\n"
        "atlas_script: .incbin \"analysis/atlas.stp\"\n.byte 0\n"
        ".popsection");

/* The kernel and its modules move by whole pages, so this much of an address is the same at every boot. */
#define IN_PAGE(address) ((address)&0xfff)

struct key {
    char text[17];
};

static struct key key_of(uint64_t address)
{
    struct key key;
    snprintf(key.text, sizeof(key.text), "%" PRIx64, address);
    return key;
}

static void put(struct symtab *symtab, struct table *table, uint64_t address, void *value)
{
    table_set(symtab->arena, table, arena_strdup(symtab->arena, key_of(address).text), value);
}

/* "name+0x4/0x2a0 [module]", or a bare address. */
static void read_symbol(struct symtab *symtab, const char *line)
{
    uint64_t address = line_take_hex(&line);
    const char *plus = strchr(line, '+'), *slash = plus ? strchr(plus, '/') : NULL,
               *bracket = slash ? strchr(slash, '[') : NULL;
    symtab->current = NULL;
    if (!bracket)
        return;
    uint64_t start = address - strtoull(plus + 1, NULL, 16);
    struct function *function = table_get(&symtab->by_start, key_of(start).text);
    if (!function) {
        function = ARENA_NEW(symtab->arena, struct function);
        *function = (struct function){arena_strndup(symtab->arena, line, (size_t)(plus - line)),
                                      arena_strndup(symtab->arena, bracket + 1, strcspn(bracket + 1, " ]")),
                                      start, .size = strtoull(slash + 1, NULL, 16)};
        put(symtab, &symtab->by_start, start, function);
        VEC_PUSH_IN(symtab->arena, &symtab->functions, function);
    }
    put(symtab, &symtab->by_address, address, function);
    symtab->current = function;
}

static void read_code(struct symtab *symtab, const char *line)
{
    struct function *function = symtab->current;
    if (!function || line_take_hex(&line) != function->start + function->code.count)
        return;
    for (; isxdigit((unsigned char)line[0]) && isxdigit((unsigned char)line[1]); line += 2)
        VEC_PUSH_IN(symtab->arena, &function->code,
                    (uint8_t)strtoul((const char[]){line[0], line[1], 0}, NULL, 16));
}

bool symtab_read(struct symtab *symtab, const char *line)
{
    if (line_starts(&line, "symbol")) {
        read_symbol(symtab, line);
    } else if (line_starts(&line, "code")) {
        read_code(symtab, line);
    } else if (line_starts(&line, "target")) {
        uint64_t site = line_take_hex(&line), target = line_take_hex(&line);
        put(symtab, &symtab->targets, site, arena_copy(symtab->arena, &target, sizeof(target)));
    } else {
        return false;
    }
    return true;
}

struct function *symtab_function_at(const struct symtab *symtab, uint64_t address)
{
    return table_get(&symtab->by_address, key_of(address).text);
}

struct function *symtab_same_function(const struct symtab *symtab, const struct function *other)
{
    VEC_EACH(each, &symtab->functions)
        if (IN_PAGE((*each)->start) == IN_PAGE(other->start) && strcmp((*each)->name, other->name) == 0 &&
            strcmp((*each)->module, other->module) == 0)
            return *each;
    return NULL;
}

struct function *symtab_target_of(const struct symtab *symtab, uint64_t address)
{
    const uint64_t *target = table_get(&symtab->targets, key_of(address).text);
    return target ? table_get(&symtab->by_start, key_of(*target).text) : NULL;
}

/* Past any veneer. An x86 instruction may start with a prefix. */
static uint64_t final_target(const struct symtab *symtab, const struct function *function,
                             const struct instruction *instruction)
{
    bool has_prefix = instruction->size == 6 && function->code.items[instruction->offset] != 0x0f;
    const uint64_t *target =
        table_get(&symtab->targets, key_of(function->start + instruction->offset + has_prefix).text);
    return target && instruction->size >= 4 ? *target : instruction->target;
}

struct function *symtab_callee(const struct symtab *symtab, const struct function *caller,
                               const struct instruction *instruction)
{
    return instruction->target
               ? table_get(&symtab->by_start, key_of(final_target(symtab, caller, instruction)).text)
               : NULL;
}

/* Against speculation, x86 makes each return and indirect call a direct one to a thunk. */
static void see_through_thunk(struct symtab *symtab, const struct function *function,
                              struct instruction *instruction)
{
    const struct function *callee = symtab_callee(symtab, function, instruction);
    if (callee && instruction->flow == FLOW_JUMP && fnmatch("*_return_thunk", callee->name, 0) == 0)
        instruction->flow = FLOW_RETURN;
    else if (callee && fnmatch("__x86_indirect_*thunk_r*", callee->name, 0) == 0)
        instruction->via_register = strrchr(callee->name, '_') + 1;
}

struct error *symtab_decode(struct symtab *symtab, struct function *function)
{
    if (function->instructions.count)
        return NULL;
    size_t size = function->code.count;
    /* On arm64 a pointer for ftrace comes before each function, and so seems to end the one before. */
    if (strcmp(symtab->target->arch, "arm64") == 0 && size > 8 &&
        memcmp(function->code.items + size - 2, "\xff\xff", 2) == 0)
        size -= 8;
    TRY(disassemble(symtab->arena, symtab->target->arch, function->start, function->code.items, size,
                    &function->instructions));
    VEC_EACH(instruction, &function->instructions)
        see_through_thunk(symtab, function, instruction);
    return NULL;
}

static const char *module_or_null(const struct function *function)
{
    return strcmp(function->module, "kernel") == 0 ? NULL : function->module;
}

/* One pass over the kernel's symbols serves every function. */
static void index_namesakes(struct symtab *symtab)
{
    const kernel_symbol_vec *symbols = NULL;
    error_free(target_symbols(symtab->target, &symbols));
    struct table wanted = {0};
    VEC_EACH(function, &symtab->functions)
        table_set(symtab->arena, &wanted, (*function)->name, *function);
    symtab->has_namesakes = true;
    for (size_t i = 0; symbols && i < symbols->count; i++)
        if (symbol_is_code(&symbols->items[i]) && table_get(&wanted, symbols->items[i].name))
            VEC_PUSH_IN(symtab->arena, &symtab->namesakes, &symbols->items[i]);
}

uint32_t symtab_instance(struct symtab *symtab, const struct function *function)
{
    if (!symtab->has_namesakes)
        index_namesakes(symtab);
    AUTO_VEC VEC(uint64_t) addresses = {0};
    uint64_t own = 0;
    VEC_EACH(each, &symtab->namesakes) {
        const struct kernel_symbol *symbol = *each;
        if (strcmp(symbol->name, function->name) != 0 ||
            strcmp(symbol->module ?: "kernel", function->module) != 0)
            continue;
        VEC_PUSH(&addresses, symbol->address);
        if (IN_PAGE(symbol->address) == IN_PAGE(function->start) && own != function->start)
            own = symbol->address;
    }
    uint32_t before = 0;
    VEC_EACH(address, &addresses)
        before += *address < own;
    return before;
}

static const char *text_of(struct symtab *symtab, const struct function *function,
                           const struct instruction *instruction)
{
    if (!instruction->target)
        return instruction->text;
    uint64_t target = final_target(symtab, function, instruction);
    const struct function *holder =
        target - function->start < function->size ? function : symtab_function_at(symtab, target);
    if (!holder)
        return arena_printf(symtab->arena, "%s %#" PRIx64, instruction->text, target);
    if (target == holder->start)
        return arena_printf(symtab->arena, "%s %s", instruction->text, holder->name);
    return arena_printf(symtab->arena, "%s %s+%#" PRIx64, instruction->text, holder->name,
                        target - holder->start);
}

struct listed_instruction symtab_list(struct symtab *symtab, const struct function *function,
                                      const struct instruction *instruction)
{
    struct listed_instruction listed = {.offset = instruction->offset,
                                        .size = instruction->size,
                                        .text = text_of(symtab, function, instruction)};
    struct dwarf_file *dwarf =
        debuginfo_dwarf(symtab->debuginfo, module_or_null(function), DWARF_IF_INSTALLED);
    if (dwarf && symtab->listed != function) {
        symtab->listed = function;
        symtab->listed_address = 0;
        symtab->listed_is_described = code_address_of(
            dwarf, function->name, symtab_instance(symtab, function), &symtab->listed_address);
    }
    unsigned line = 0;
    const char *file = dwarf && symtab->listed_is_described
                           ? code_line_at(dwarf, symtab->listed_address, instruction->offset, &line)
                           : NULL;
    listed.file = file ? arena_strdup(symtab->arena, file) : NULL;
    listed.line = line;
    return listed;
}

bool function_name_matches(const char *pattern, const char *name)
{
    const char *suffix = strchr(name, '.');
    AUTO_FREE char *source_name = suffix ? xstrndup(name, (size_t)(suffix - name)) : NULL;
    return fnmatch(pattern, name, 0) == 0 || (source_name && fnmatch(pattern, source_name, 0) == 0);
}
