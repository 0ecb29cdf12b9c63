// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/symtab.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* The kernel and its modules move by whole pages, so this much of an address is the same at every boot. */
#define IN_PAGE(address) ((address)&0xfff)

struct address_key address_key(uint64_t address)
{
    struct address_key key;
    snprintf(key.text, sizeof(key.text), "%" PRIx64, address);
    return key;
}

struct function *symtab_function_at(const struct symtab *symtab, uint64_t address)
{
    const struct symtab_address *entry = table_get(&symtab->by_address, address_key(address).text);
    return entry ? entry->function : NULL;
}

struct function *symtab_same_function(const struct symtab *symtab, const struct function *other)
{
    VEC_EACH(each, &symtab->functions)
        if (IN_PAGE((*each)->start) == IN_PAGE(other->start) && strcmp((*each)->name, other->name) == 0 &&
            strcmp((*each)->module, other->module) == 0)
            return *each;
    return NULL;
}

struct function *symtab_callee(const struct symtab *symtab, const struct instruction *instruction)
{
    return instruction->target ? table_get(&symtab->by_start, address_key(instruction->target).text) : NULL;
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
    if (function->program)
        return function->instance;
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

bool function_name_matches(const char *pattern, const char *name)
{
    const char *suffix = strchr(name, '.');
    AUTO_FREE char *source_name = suffix ? xstrndup(name, (size_t)(suffix - name)) : NULL;
    return fnmatch(pattern, name, 0) == 0 || (source_name && fnmatch(pattern, source_name, 0) == 0);
}
