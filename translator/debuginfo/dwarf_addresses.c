// SPDX-License-Identifier: GPL-2.0-only
/* From an address in the debug file to one in the running kernel, wherever that was loaded. */
#include "abi/tables.h"
#include "debuginfo/dwarf_file.h"

#include <string.h>

struct elf_symbol {
    const char *name;
    GElf_Sym raw;
    GElf_Addr address;
    Elf *elf;
};

/* False for one that the kernel does not keep by name. */
static bool symbol_at(struct dwarf_file *file, int index, struct elf_symbol *symbol)
{
    symbol->name =
        dwfl_module_getsym_info(file->image, index, &symbol->raw, &symbol->address, NULL, &symbol->elf, NULL);
    return symbol->name && !strchr("$.", *symbol->name) && symbol->raw.st_shndx != SHN_UNDEF &&
           GELF_ST_TYPE(symbol->raw.st_info) != STT_FILE;
}

/* Gives the last of them. */
static unsigned count_symbols(struct dwarf_file *file, const char *name, struct elf_symbol *found)
{
    unsigned matches = 0;
    struct elf_symbol symbol;
    for (int i = 1, count = dwarf_file_load(file) ? dwfl_module_getsymtab(file->image) : 0; i < count; i++) {
        if (symbol_at(file, i, &symbol) && strcmp(symbol.name, name) == 0) {
            *found = symbol;
            matches++;
        }
    }
    return matches;
}

bool address_of_symbol(struct dwarf_file *file, const char *name, uint64_t *address)
{
    struct elf_symbol symbol = {0};
    bool is_unique = count_symbols(file, name, &symbol) == 1;
    *address = symbol.address;
    return is_unique;
}

/* The name of the section that holds the address, or "". */
static const char *section_of(struct dwarf_file *file, uint64_t address, size_t *number)
{
    Dwarf_Addr bias;
    size_t names;
    Elf *elf = dwarf_file_load(file) ? dwfl_module_getelf(file->image, &bias) : NULL;
    if (!elf || elf_getshdrstrndx(elf, &names) != 0)
        return "";
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) && (header.sh_flags & SHF_ALLOC) &&
            address - header.sh_addr < header.sh_size) {
            *number = elf_ndxscn(section);
            return elf_strptr(elf, names, header.sh_name) ?: "";
        }
    }
    return "";
}

bool address_is_per_cpu(struct dwarf_file *file, uint64_t address)
{
    size_t number;
    return strcmp(section_of(file, address, &number), ".data..percpu") == 0;
}

static size_t padding_length(const struct dwarf_file *file, const char *code, size_t left)
{
    static const struct {
        const char *arch, *start;
        size_t known, length;
    } pads[] = {
        {"arm64", "\x1f\x20\x03\xd5", 4, 4},  /* nop */
        {"arm64", "\x5f\x24\x03\xd5", 4, 4},  /* bti c */
        {"x86_64", "\xf3\x0f\x1e\xfa", 4, 4}, /* endbr64 */
        {"x86_64", "\x0f\x1f\x44\x00", 4, 5}, /* nop */
        {"x86_64", "\xe8", 1, 5},             /* call __fentry__ */
    };
    for (size_t i = 0; i < COUNT_OF(pads); i++)
        if (strcmp(pads[i].arch, file->convention->arch) == 0 && pads[i].length <= left &&
            memcmp(pads[i].start, code, pads[i].known) == 0)
            return pads[i].length;
    return 0;
}

uint64_t address_after_padding(struct dwarf_file *file, uint64_t entry)
{
    size_t number = 0;
    if (!*section_of(file, entry, &number))
        return entry;
    Dwarf_Addr bias;
    GElf_Shdr header;
    Elf_Scn *section = elf_getscn(dwfl_module_getelf(file->image, &bias), number);
    const Elf_Data *code = gelf_getshdr(section, &header) ? elf_getdata(section, NULL) : NULL;
    /* A separate debug file has no code. */
    if (!code || !code->d_buf)
        return entry;
    size_t at = entry - header.sh_addr, length;
    while (at < code->d_size &&
           (length = padding_length(file, (const char *)code->d_buf + at, code->d_size - at)))
        at += length;
    return header.sh_addr + at;
}

/* Each section of a module moves by itself, so the address counts from a symbol in the same one. */
static const struct formula *address_in_module(struct dwarf_file *file, uint64_t address)
{
    size_t section = 0;
    const char *name = section_of(file, address, &section);
    if (!*name || strncmp(name, ".init.", strlen(".init.")) == 0)
        return NULL;
    struct elf_symbol symbol, same;
    for (int i = 1, count = dwfl_module_getsymtab(file->image); i < count; i++)
        if (symbol_at(file, i, &symbol) && symbol.raw.st_shndx == section && symbol.raw.st_size &&
            count_symbols(file, symbol.name, &same) == 1)
            return formula_new(file->arena,
                               (struct formula){FORMULA_MODULE_ADDRESS, (int64_t)(address - symbol.address),
                                                arena_strdup(file->arena, symbol.name),
                                                .module = file->type_source.types.module});
    return NULL;
}

uint64_t dwarf_file_anchor(struct dwarf_file *file)
{
    const struct index *index = &file->index;
    for (size_t i = 0; !file->anchor && i < index->header.symbol_count; i++)
        if (strcmp(index_string(index, index->symbols[i].name), PT_ANCHOR_SYMBOL) == 0)
            file->anchor = index->symbols[i].address;
    return file->anchor;
}

const struct formula *code_address_formula(struct dwarf_file *file, uint64_t address)
{
    if (module_is_program(file->type_source.types.module))
        return formula_new(file->arena,
                           (struct formula){FORMULA_PROGRAM_ADDRESS, .number = (int64_t)address});
    if (file->type_source.types.module)
        return address_in_module(file, address);
    /* x86's per-CPU variables are offsets from zero, which do not move. Anything else there was discarded. */
    if ((int64_t)address >= 0)
        return address_is_per_cpu(file, address) ? formula_constant(file->arena, (int64_t)address) : NULL;
    if (!dwarf_file_anchor(file))
        return NULL;
    return formula_new(file->arena,
                       (struct formula){FORMULA_KERNEL_ADDRESS, .number = (int64_t)(address - file->anchor)});
}

bool code_position_of(struct dwarf_file *file, uint64_t address, const char *preferred,
                      struct code_position *position)
{
    const struct index *index = &file->index;
    const struct index_symbol *chosen = index_symbol_before(index, address);
    /* A label has no size. */
    while (chosen && !chosen->size)
        chosen = chosen > index->symbols ? chosen - 1 : NULL;
    if (!chosen || address - chosen->address >= chosen->size)
        return false;
    size_t length = strlen(preferred);
    for (size_t i = (size_t)(chosen - index->symbols); i-- && index->symbols[i].address == chosen->address;) {
        const char *name = index_string(index, index->symbols[i].name);
        if (strncmp(name, preferred, length) == 0 && (!name[length] || name[length] == '.'))
            chosen = &index->symbols[i];
    }
    *position = (struct code_position){index_string(index, chosen->name), chosen->rank, chosen->namesakes,
                                       (uint32_t)(address - chosen->address)};
    return true;
}
