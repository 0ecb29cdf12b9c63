// SPDX-License-Identifier: GPL-2.0-only
#include "probes/symbols.h"

#include "probes/family.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_SYMBOLS_IN_FILE = 2000
};

/* Names in the text section that no call goes to, or that belong to code outside the kernel proper. */
static const char *const labels[] = {
    "__pfx_*",  "__cfi_*",   "__SCT__*",       "__kvm_nvhe_*",       "__efistub_*",  "__pi_*",
    "_text",    "_[se]text", "_[se]inittext",  "__*_text_start",     "__*_text_end", "__start_*",
    "__stop_*", "__end_*",   "__x86_*_thunk*", "__indirect_thunk_*",
};

bool symbol_is_label(const struct symbol *symbol)
{
    const char *name = symbol->kernel->name;
    for (size_t i = 0; name[0] == '_' && i < COUNT_OF(labels); i++)
        if (fnmatch(labels[i], name, 0) == 0)
            return true;
    return false;
}

/* "$x" and "$d" mark code and data on Arm, and ".L" starts an assembler's label. */
static bool is_assembler_mark(const struct kernel_symbol *symbol)
{
    return symbol->name[0] == '$' || symbol->name[0] == '.';
}

static enum symbol_role role_of(const struct kernel_symbol *symbol, const char *suffix)
{
    if (!symbol_is_code(symbol) || is_assembler_mark(symbol))
        return SYMBOL_OTHER;
    if (!suffix)
        return SYMBOL_FUNCTION;
    if (strstr(suffix, ".cold") || strstr(suffix, ".localalias"))
        return SYMBOL_OTHER;
    return strstr(suffix, ".part.") ? SYMBOL_PART : SYMBOL_FUNCTION;
}

/* The general table is too slow to fill at every start. This one reads no name but the new one. */
static struct symbol **bucket_of(const struct symbol_index *index, const char *source_name, size_t length)
{
    uint64_t hash = length, word = 0;
    for (size_t i = 0; i + sizeof(word) < length; i += sizeof(word)) {
        memcpy(&word, source_name + i, sizeof(word));
        hash = (hash ^ word ^ hash >> 32) * 0x9e3779b97f4a7c15U;
    }
    if (length >= sizeof(word))
        memcpy(&word, source_name + length - sizeof(word), sizeof(word));
    else
        memcpy(&word, source_name, length);
    return &index->buckets[(hash ^ word ^ word >> 32) * 0x9e3779b97f4a7c15U >> 40 & index->bucket_mask];
}

/* vmlinux's symbols come sorted by address, even where the addresses are hidden. */
static void mark_freed(struct symbol_index *index)
{
    const struct symbol *end_of_text = symbols_named(index, "_etext");
    if (!end_of_text)
        return;
    for (size_t i = (size_t)(end_of_text - index->symbols.items); i < index->symbols.count; i++)
        index->symbols.items[i].is_freed = !index->symbols.items[i].kernel->module;
}

static struct symbol_index *build_index(struct arena *arena, const kernel_symbol_vec *symbols)
{
    struct symbol_index *index = ARENA_NEW(arena, struct symbol_index);
    index->symbols.items = ARENA_ARRAY(arena, struct symbol, symbols->count);
    index->symbols.count = index->symbols.capacity = symbols->count;
    while (index->bucket_mask < symbols->count / 4)
        index->bucket_mask = 2 * index->bucket_mask + 1;
    index->buckets = ARENA_ARRAY(arena, struct symbol *, index->bucket_mask + 1);
    /* Backwards, so that each list is in the table's order. */
    for (size_t i = symbols->count; i--;) {
        const struct kernel_symbol *kernel = &symbols->items[i];
        const char *end = strchrnul(kernel->name, '.'), *suffix = *end ? end : NULL;
        struct symbol *symbol = &index->symbols.items[i];
        *symbol =
            (struct symbol){.kernel = kernel, .source_name = kernel->name, .role = role_of(kernel, suffix)};
        if (suffix)
            symbol->source_name = arena_strndup(arena, kernel->name, (size_t)(suffix - kernel->name));
        struct symbol **bucket = bucket_of(index, kernel->name, (size_t)(end - kernel->name));
        symbol->next_in_bucket = *bucket;
        *bucket = symbol;
    }
    return index;
}

const struct symbol_index *symbols_open(struct probe_resolver *resolver, const char *unloaded_module)
{
    const char *key = unloaded_module ? unloaded_module : "";
    struct symbol_index *index = table_get(&resolver->symbol_indexes, key);
    if (index || resolver->failure)
        return index;

    const kernel_symbol_vec *symbols;
    if (!resolver_check(resolver, unloaded_module
                                      ? target_module_symbols(resolver->target, unloaded_module, &symbols)
                                      : target_symbols(resolver->target, &symbols)))
        return NULL;
    index = build_index(resolver->arena, symbols);
    index->is_loaded = !unloaded_module;
    mark_freed(index);
    table_set(resolver->arena, &resolver->symbol_indexes, key, index);
    return index;
}

const struct symbol *symbols_named(const struct symbol_index *index, const char *name)
{
    const size_t length = strcspn(name, ".");
    struct symbol *first = NULL, **link = &first;
    for (struct symbol *each = *bucket_of(index, name, length); each; each = each->next_in_bucket) {
        if (strncmp(each->source_name, name, length) == 0 && !each->source_name[length]) {
            *link = each;
            link = &each->same_source_name;
        }
    }
    return first;
}

bool symbol_is_in(const struct symbol *symbol, const char *module)
{
    const char *own = symbol->kernel->module;
    return own && module ? strcmp(own, module) == 0 : own == module;
}

static bool is_code_named(const struct symbol *symbol, const char *module, const char *name)
{
    return symbol_is_code(symbol->kernel) && strcmp(symbol->kernel->name, name) == 0 &&
           symbol_is_in(symbol, module);
}

/* In symbols for vmlinux, whose addresses may be hidden; in bytes for a module, whose symbols are not sorted.
 */
static uint64_t distance(const struct symbol *a, const struct symbol *b)
{
    return (uint64_t)llabs(a->kernel->module ? (int64_t)(a->kernel->address - b->kernel->address) : a - b);
}

/* Of the symbols that have the name of `named`, the nearest to `to`. */
static const struct symbol *nearest_namesake(const struct symbol_index *index, const struct symbol *named,
                                             const struct symbol *to)
{
    const struct symbol *nearest = named;
    for (const struct symbol *each = symbols_named(index, named->source_name); each;
         each = each->same_source_name)
        if (is_code_named(each, named->kernel->module, named->kernel->name) &&
            distance(each, to) < distance(nearest, to))
            nearest = each;
    return nearest;
}

/* Static functions may share a name. A compiler keeps each one's copies in its object file, under distinct
 * names. */
static bool are_of_one_file(const struct symbol_index *index, const struct symbol *a, const struct symbol *b)
{
    /* A part that is seldom run is moved far away. */
    const bool is_near =
        a->kernel->module || distance(a, b) <= MOST_SYMBOLS_IN_FILE || a->role == SYMBOL_PART;
    return is_near && nearest_namesake(index, a, b) == a && nearest_namesake(index, b, a) == b;
}

static bool is_copy(const struct symbol *symbol)
{
    return symbol->source_name != symbol->kernel->name;
}

/* The original, then whole copies, then parts. */
static bool comes_before(const struct symbol *a, const struct symbol *b)
{
    return (ORDER(is_copy(a), is_copy(b)) ?: ORDER(a->role, b->role) ?: ORDER(a, b)) < 0;
}

const struct symbol *symbol_origin(const struct symbol_index *index, const struct symbol *symbol)
{
    const struct symbol *origin = symbol;
    if (!is_copy(symbol))
        return symbol;
    for (const struct symbol *each = symbols_named(index, symbol->source_name); each;
         each = each->same_source_name)
        if (each->role != SYMBOL_OTHER && symbol_is_in(each, symbol->kernel->module) &&
            comes_before(each, origin) && are_of_one_file(index, symbol, each))
            origin = each;
    return origin == symbol ? symbol : symbol_origin(index, origin);
}

uint32_t symbol_rank(const struct symbol_index *index, const struct symbol *symbol, uint32_t *namesakes)
{
    uint32_t rank = 0;
    *namesakes = 0;
    for (const struct symbol *other = symbols_named(index, symbol->source_name); other;
         other = other->same_source_name) {
        if (other == symbol)
            rank = *namesakes;
        *namesakes += is_code_named(other, symbol->kernel->module, symbol->kernel->name);
    }
    return rank;
}

const struct symbol *symbols_ranked(const struct symbol_index *index, const char *module, const char *name,
                                    uint32_t rank, uint32_t namesakes)
{
    const struct symbol *found = NULL;
    uint32_t count = 0;
    for (const struct symbol *each = symbols_named(index, name); each; each = each->same_source_name)
        if (is_code_named(each, module, name) && count++ == rank)
            found = each;
    return count == namesakes ? found : NULL;
}

static bool is_unique(const struct symbol_index *index, const struct symbol *symbol)
{
    const char *module = symbol->kernel->module;
    for (const struct symbol *other = symbols_named(index, symbol->source_name); other;
         other = other->same_source_name)
        if (other != symbol && strcmp(other->kernel->name, symbol->kernel->name) == 0 &&
            (!module || symbol_is_in(other, module)))
            return false;
    return true;
}

const struct symbol *symbols_anchor(const struct symbol_index *index, const struct symbol *symbol)
{
    if (is_unique(index, symbol))
        return symbol;
    /* Before a module is loaded, nothing tells how far apart its sections will be. */
    if (!index->is_loaded || !symbol->kernel->address)
        return NULL;

    const char *module = symbol->kernel->module;
    const struct symbol *best = NULL;
    /* A module's symbols are not sorted, so all of them are looked at. */
    for (size_t i = module ? index->symbols.count : (size_t)(symbol - index->symbols.items); i--;) {
        const struct symbol *other = &index->symbols.items[i];
        uint64_t address = other->kernel->address;
        if (!other->kernel->module && (module || best))
            break;
        if (other->role != SYMBOL_OTHER && address <= symbol->kernel->address &&
            symbol_is_in(other, module) && (!best || address > best->kernel->address) &&
            is_unique(index, other))
            best = other;
    }
    return best;
}

uint64_t symbol_extent(const struct symbol_index *index, const struct symbol *symbol)
{
    const uint64_t start = symbol->kernel->address;
    const char *module = symbol->kernel->module;
    /* In a module's file, each section's addresses count from 0. */
    if (!index->is_loaded || !start)
        return 0;
    uint64_t extent = UINT64_MAX;
    /* Only vmlinux's symbols are sorted. */
    for (size_t i = module ? 0 : (size_t)(symbol - index->symbols.items); i < index->symbols.count; i++) {
        const struct symbol *other = &index->symbols.items[i];
        const uint64_t address = other->kernel->address;
        if (address > start && address - start < extent && symbol_is_in(other, module) &&
            !is_assembler_mark(other->kernel))
            extent = address - start;
        if (!module && extent != UINT64_MAX)
            break;
    }
    return extent;
}
