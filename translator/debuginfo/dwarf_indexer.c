// SPDX-License-Identifier: GPL-2.0-only
/* The one walk through all of a file's DWARF. */
#include "debuginfo/dwarf_file.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* One way in which a name has been described. */
struct sighting {
    int tag;
    uint64_t size, line;
    struct sighting *next;
};

struct word {
    uint32_t offset; /* among the strings */
    uint32_t symbols_seen, symbol_count;
    struct sighting *sightings;
};

struct indexer {
    struct arena arena;
    struct table words;
    struct strbuf strings;
    uint64_t host_offset;
    VEC(struct index_function) functions;
    VEC(struct index_name) names;
    VEC(struct index_symbol) symbols;
};

static struct word *word_of(struct indexer *indexer, const char *text)
{
    struct word *word = table_get(&indexer->words, text);
    if (!word) {
        word = ARENA_NEW(&indexer->arena, struct word);
        word->offset = (uint32_t)indexer->strings.length;
        strbuf_append(&indexer->strings, text, strlen(text) + 1);
        table_set(&indexer->arena, &indexer->words, arena_strdup(&indexer->arena, text), word);
    }
    return word;
}

/* Each file that includes a header describes its types again. */
static bool is_first_sighting(struct indexer *indexer, const char *name, Dwarf_Die *die)
{
    struct word *word = word_of(indexer, name);
    struct sighting this = {dwarf_tag(die), die_number(die, DW_AT_byte_size, 0),
                            die_number(die, DW_AT_decl_line, 0), word->sightings};
    for (const struct sighting *each = word->sightings; each; each = each->next)
        if (each->tag == this.tag && each->size == this.size && each->line == this.line)
            return false;
    word->sightings = arena_copy(&indexer->arena, &this, sizeof(this));
    return true;
}

static void add_name(struct indexer *indexer, enum name_space space, const char *name, Dwarf_Die *die)
{
    if (name)
        VEC_PUSH(&indexer->names,
                 (struct index_name){word_of(indexer, name)->offset, space, dwarf_dieoffset(die)});
}

static void add_type(struct indexer *indexer, Dwarf_Die *die)
{
    const char *name = dwarf_diename(die);
    if (name && !dwarf_hasattr(die, DW_AT_declaration) && is_first_sighting(indexer, name, die))
        add_name(indexer, NAMES_OF_TYPES, name, die);
}

static void add_enumerators(struct indexer *indexer, Dwarf_Die *die)
{
    Dwarf_Die first;
    const char *name = dwarf_child(die, &first) == 0 ? dwarf_diename(&first) : NULL;
    if (!name || !is_first_sighting(indexer, name, die))
        return;
    EACH_CHILD(enumerator, die)
        add_name(indexer, NAMES_OF_ENUMERATORS, dwarf_diename(&enumerator), die);
}

/* A variable that the linker defines, such as jiffies, is only ever declared. */
static void add_variable(struct indexer *indexer, Dwarf_Die *die)
{
    const char *name = dwarf_diename(die);
    if (name && (!dwarf_hasattr(die, DW_AT_declaration) || is_first_sighting(indexer, name, die)))
        add_name(indexer, NAMES_OF_VARIABLES, name, die);
}

static void add_function(struct indexer *indexer, Dwarf_Die *die)
{
    const char *name = dwarf_diename(die);
    uint64_t address;
    if (!name || !die_entry_address(die, &address))
        return;
    VEC_PUSH(&indexer->functions,
             (struct index_function){
                 .name = word_of(indexer, name)->offset,
                 .file = word_of(indexer, die_source_path(die, dwarf_decl_file(die)))->offset,
                 .line = (uint32_t)die_number(die, DW_AT_decl_line, 0),
                 .address = address,
                 .entry_offset = dwarf_dieoffset(die),
                 .host_offset = indexer->host_offset,
             });
}

/* `owner` is the origin of the function that the scope belongs to. */
static void add_inlined(struct indexer *indexer, Dwarf_Die *scope, const void *owner, unsigned depth)
{
    EACH_CHILD(child, scope) {
        int tag = dwarf_tag(&child);
        if (depth == MOST_SCOPE_DEPTH || (tag != DW_TAG_inlined_subroutine && tag != DW_TAG_lexical_block))
            continue;
        const void *inner = tag == DW_TAG_lexical_block ? owner : die_origin(&child).addr;
        /* gcc splits a part off a function and may inline it back, as if it were a second call. */
        if (inner != owner)
            add_function(indexer, &child);
        add_inlined(indexer, &child, inner, depth + 1);
    }
}

static void add_unit(struct indexer *indexer, Dwarf_Die *unit, unsigned depth)
{
    EACH_CHILD(die, unit) {
        int tag = dwarf_tag(&die);
        if (tag == DW_TAG_enumeration_type)
            add_enumerators(indexer, &die);
        if (tag == DW_TAG_namespace && depth < MOST_SCOPE_DEPTH)
            add_unit(indexer, &die, depth + 1);
        if (tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type ||
            tag == DW_TAG_enumeration_type || tag == DW_TAG_typedef || tag == DW_TAG_base_type) {
            add_type(indexer, &die);
        } else if (tag == DW_TAG_variable) {
            add_variable(indexer, &die);
        } else if (tag == DW_TAG_subprogram &&
                   (dwarf_hasattr(&die, DW_AT_low_pc) || dwarf_hasattr(&die, DW_AT_ranges))) {
            indexer->host_offset = dwarf_dieoffset(&die);
            add_function(indexer, &die);
            add_inlined(indexer, &die, die_origin(&die).addr, 0);
        }
    }
}

static int compare_symbols(const void *first, const void *second)
{
    const struct index_symbol *a = first, *b = second;
    return ORDER(a->address, b->address) ?: ORDER(a->size, b->size) ?: ORDER(a->name, b->name);
}

static void sort_symbols(struct indexer *indexer)
{
    if (indexer->symbols.count)
        qsort(indexer->symbols.items, indexer->symbols.count, sizeof(struct index_symbol), compare_symbols);
}

/* /proc/kallsyms lists vmlinux by address, and a module in the order of its symbol table. */
static void add_symbols(struct indexer *indexer, struct dwarf_file *file)
{
    for (int i = 1, count = dwfl_module_getsymtab(file->image); i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr address;
        GElf_Shdr section;
        Elf *elf;
        const char *name = dwfl_module_getsym_info(file->image, i, &symbol, &address, NULL, &elf, NULL);
        if (!name || !*name || *name == '$' || GELF_ST_TYPE(symbol.st_info) == STT_SECTION ||
            symbol.st_shndx >= SHN_LORESERVE || !gelf_getshdr(elf_getscn(elf, symbol.st_shndx), &section) ||
            !(section.sh_flags & SHF_EXECINSTR))
            continue;
        struct word *word = word_of(indexer, name);
        word->symbol_count++;
        VEC_PUSH(&indexer->symbols,
                 (struct index_symbol){address, (uint32_t)symbol.st_size, .name = word->offset});
    }
    if (!file->type_source.types.module)
        sort_symbols(indexer);
    VEC_EACH(symbol, &indexer->symbols) {
        struct word *word = word_of(indexer, indexer->strings.data + symbol->name);
        symbol->rank = word->symbols_seen++;
        symbol->namesakes = word->symbol_count;
    }
    sort_symbols(indexer);
}

static int compare_lines(const void *first, const void *second)
{
    const struct index_function *a = first, *b = second;
    return ORDER(a->file, b->file) ?: ORDER(a->line, b->line);
}

/* DWARF does not say where a function ends. */
static void find_end_lines(struct indexer *indexer)
{
    struct index_function *rows = indexer->functions.items;
    size_t count = indexer->functions.count;
    qsort(rows, count, sizeof(*rows), compare_lines);
    for (size_t i = count; i--;) {
        if (i + 1 == count || rows[i + 1].file != rows[i].file)
            rows[i].end_line = UINT32_MAX;
        else
            rows[i].end_line = rows[i + 1].line == rows[i].line ? rows[i + 1].end_line : rows[i + 1].line;
    }
}

static int compare_functions(const void *first, const void *second, void *strings)
{
    const struct index_function *a = first, *b = second;
    return a->name != b->name ? strcmp((char *)strings + a->name, (char *)strings + b->name)
                              : ORDER(a->address, b->address) ?: ORDER(a->entry_offset, b->entry_offset);
}

static int compare_names(const void *first, const void *second, void *strings)
{
    const struct index_name *a = first, *b = second;
    return a->name != b->name ? strcmp((char *)strings + a->name, (char *)strings + b->name)
                              : ORDER(a->entry_offset, b->entry_offset);
}

void dwarf_make_index(struct dwarf_file *file, struct strbuf *out)
{
    struct indexer indexer = {0};
    word_of(&indexer, "");
    Dwarf_Die unit;
    uint8_t kind;
    for (Dwarf_CU *each = NULL; dwarf_get_units(file->dwarf, each, &each, NULL, &kind, &unit, NULL) == 0;)
        if (kind == DW_UT_compile || kind == DW_UT_partial)
            add_unit(&indexer, &unit, 0);
    add_symbols(&indexer, file);

    struct index_header header = {indexer.functions.count, indexer.names.count, indexer.symbols.count,
                                  indexer.strings.length};
    if (header.function_count) {
        find_end_lines(&indexer);
        qsort_r(indexer.functions.items, header.function_count, sizeof(struct index_function),
                compare_functions, indexer.strings.data);
    }
    if (header.name_count)
        qsort_r(indexer.names.items, header.name_count, sizeof(struct index_name), compare_names,
                indexer.strings.data);
    strbuf_append(out, &header, sizeof(header));
    strbuf_append(out, indexer.functions.items, header.function_count * sizeof(struct index_function));
    strbuf_append(out, indexer.names.items, header.name_count * sizeof(struct index_name));
    strbuf_append(out, indexer.symbols.items, header.symbol_count * sizeof(struct index_symbol));
    strbuf_append(out, indexer.strings.data, header.strings_size);

    VEC_FREE(&indexer.functions);
    VEC_FREE(&indexer.names);
    VEC_FREE(&indexer.symbols);
    strbuf_free(&indexer.strings);
    arena_free(&indexer.arena);
}
