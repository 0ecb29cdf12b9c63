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

static void put(struct atlas *atlas, struct table *table, uint64_t address, void *value)
{
    table_set(atlas->arena, table, arena_strdup(atlas->arena, key_of(address).text), value);
}

/* "name+0x4/0x2a0 [module]", or a bare address. */
static void read_symbol(struct atlas *atlas, const char *line)
{
    uint64_t address = line_take_hex(&line);
    const char *plus = strchr(line, '+'), *slash = plus ? strchr(plus, '/') : NULL,
               *bracket = slash ? strchr(slash, '[') : NULL;
    atlas->current = NULL;
    if (!bracket)
        return;
    uint64_t start = address - strtoull(plus + 1, NULL, 16);
    struct function *function = table_get(&atlas->by_start, key_of(start).text);
    if (!function) {
        function = ARENA_NEW(atlas->arena, struct function);
        *function = (struct function){arena_strndup(atlas->arena, line, (size_t)(plus - line)),
                                      arena_strndup(atlas->arena, bracket + 1, strcspn(bracket + 1, " ]")),
                                      start, .size = strtoull(slash + 1, NULL, 16)};
        put(atlas, &atlas->by_start, start, function);
        VEC_PUSH_IN(atlas->arena, &atlas->functions, function);
    }
    put(atlas, &atlas->by_address, address, function);
    atlas->current = function;
}

static void read_code(struct atlas *atlas, const char *line)
{
    struct function *function = atlas->current;
    if (!function || line_take_hex(&line) != function->start + function->code.count)
        return;
    for (; isxdigit((unsigned char)line[0]) && isxdigit((unsigned char)line[1]); line += 2)
        VEC_PUSH_IN(atlas->arena, &function->code,
                    (uint8_t)strtoul((const char[]){line[0], line[1], 0}, NULL, 16));
}

bool atlas_read(struct atlas *atlas, const char *line)
{
    if (line_starts(&line, "symbol")) {
        read_symbol(atlas, line);
    } else if (line_starts(&line, "code")) {
        read_code(atlas, line);
    } else if (line_starts(&line, "target")) {
        uint64_t site = line_take_hex(&line), target = line_take_hex(&line);
        put(atlas, &atlas->targets, site, arena_copy(atlas->arena, &target, sizeof(target)));
    } else {
        return false;
    }
    return true;
}

struct function *atlas_function_at(const struct atlas *atlas, uint64_t address)
{
    return table_get(&atlas->by_address, key_of(address).text);
}

struct function *atlas_same_function(const struct atlas *atlas, const struct function *other)
{
    VEC_EACH(each, &atlas->functions)
        if (IN_PAGE((*each)->start) == IN_PAGE(other->start) && strcmp((*each)->name, other->name) == 0 &&
            strcmp((*each)->module, other->module) == 0)
            return *each;
    return NULL;
}

struct function *atlas_target_of(const struct atlas *atlas, uint64_t address)
{
    const uint64_t *target = table_get(&atlas->targets, key_of(address).text);
    return target ? table_get(&atlas->by_start, key_of(*target).text) : NULL;
}

/* Past any veneer. An x86 instruction may start with a prefix. */
static uint64_t final_target(const struct atlas *atlas, const struct function *function,
                             const struct instruction *instruction)
{
    bool has_prefix = instruction->size == 6 && function->code.items[instruction->offset] != 0x0f;
    const uint64_t *target =
        table_get(&atlas->targets, key_of(function->start + instruction->offset + has_prefix).text);
    return target && instruction->size >= 4 ? *target : instruction->target;
}

struct function *atlas_callee(const struct atlas *atlas, const struct function *caller,
                              const struct instruction *instruction)
{
    return instruction->target
               ? table_get(&atlas->by_start, key_of(final_target(atlas, caller, instruction)).text)
               : NULL;
}

/* Against speculation, x86 makes each return and indirect call a direct one to a thunk. */
static void see_through_thunk(struct atlas *atlas, const struct function *function,
                              struct instruction *instruction)
{
    const struct function *callee = atlas_callee(atlas, function, instruction);
    if (callee && instruction->flow == FLOW_JUMP && fnmatch("*_return_thunk", callee->name, 0) == 0)
        instruction->flow = FLOW_RETURN;
    else if (callee && fnmatch("__x86_indirect_*thunk_r*", callee->name, 0) == 0)
        instruction->via_register = strrchr(callee->name, '_') + 1;
}

struct error *atlas_decode(struct atlas *atlas, struct function *function)
{
    if (function->instructions.count)
        return NULL;
    size_t size = function->code.count;
    /* On arm64 a pointer for ftrace comes before each function, and so seems to end the one before. */
    if (strcmp(atlas->target->arch, "arm64") == 0 && size > 8 &&
        memcmp(function->code.items + size - 2, "\xff\xff", 2) == 0)
        size -= 8;
    TRY(disassemble(atlas->arena, atlas->target->arch, function->start, function->code.items, size,
                    &function->instructions));
    VEC_EACH(instruction, &function->instructions)
        see_through_thunk(atlas, function, instruction);
    return NULL;
}

static const char *module_or_null(const struct function *function)
{
    return strcmp(function->module, "kernel") == 0 ? NULL : function->module;
}

/* One pass over the kernel's symbols serves every function. */
static void index_namesakes(struct atlas *atlas)
{
    const kernel_symbol_vec *symbols = NULL;
    error_free(target_symbols(atlas->target, &symbols));
    struct table wanted = {0};
    VEC_EACH(function, &atlas->functions)
        table_set(atlas->arena, &wanted, (*function)->name, *function);
    atlas->has_namesakes = true;
    for (size_t i = 0; symbols && i < symbols->count; i++)
        if (symbol_is_code(&symbols->items[i]) && table_get(&wanted, symbols->items[i].name))
            VEC_PUSH_IN(atlas->arena, &atlas->namesakes, &symbols->items[i]);
}

uint32_t atlas_instance(struct atlas *atlas, const struct function *function)
{
    if (!atlas->has_namesakes)
        index_namesakes(atlas);
    AUTO_VEC VEC(uint64_t) addresses = {0};
    uint64_t own = 0;
    VEC_EACH(each, &atlas->namesakes) {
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

static const char *text_of(struct atlas *atlas, const struct function *function,
                           const struct instruction *instruction)
{
    if (!instruction->target)
        return instruction->text;
    uint64_t target = final_target(atlas, function, instruction);
    const struct function *holder =
        target - function->start < function->size ? function : atlas_function_at(atlas, target);
    if (!holder)
        return arena_printf(atlas->arena, "%s %#" PRIx64, instruction->text, target);
    if (target == holder->start)
        return arena_printf(atlas->arena, "%s %s", instruction->text, holder->name);
    return arena_printf(atlas->arena, "%s %s+%#" PRIx64, instruction->text, holder->name,
                        target - holder->start);
}

struct listed_instruction atlas_list(struct atlas *atlas, const struct function *function,
                                     const struct instruction *instruction)
{
    struct listed_instruction listed = {.offset = instruction->offset,
                                        .size = instruction->size,
                                        .text = text_of(atlas, function, instruction)};
    struct dwarf_file *dwarf =
        debuginfo_dwarf(atlas->debuginfo, module_or_null(function), DWARF_IF_INSTALLED);
    if (dwarf && atlas->listed != function) {
        atlas->listed = function;
        atlas->listed_address = 0;
        atlas->listed_is_described =
            code_address_of(dwarf, function->name, atlas_instance(atlas, function), &atlas->listed_address);
    }
    unsigned line = 0;
    const char *file = dwarf && atlas->listed_is_described
                           ? code_line_at(dwarf, atlas->listed_address, instruction->offset, &line)
                           : NULL;
    listed.file = file ? arena_strdup(atlas->arena, file) : NULL;
    listed.line = line;
    return listed;
}

bool function_name_matches(const char *pattern, const char *name)
{
    const char *suffix = strchr(name, '.');
    AUTO_FREE char *source_name = suffix ? xstrndup(name, (size_t)(suffix - name)) : NULL;
    return fnmatch(pattern, name, 0) == 0 || (source_name && fnmatch(pattern, source_name, 0) == 0);
}
