// SPDX-License-Identifier: GPL-2.0-only
#include "target/elf.h"

#include "base/build_id.h"
#include "base/unpack.h"

#include <ctype.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdio.h>
#include <string.h>

/* Mapped where possible, since a vmlinux with DWARF has hundreds of megabytes. */
struct elf_file {
    Elf *elf;
    struct strbuf unpacked;
};

static void elf_file_close(struct elf_file *file)
{
    elf_end(file->elf);
    strbuf_free(&file->unpacked);
}

static struct error *elf_file_open(const char *path, struct elf_file *file)
{
    elf_version(EV_CURRENT);
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
    file->elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    if (elf_kind(file->elf) == ELF_K_ELF && elf_cntl(file->elf, ELF_C_FDREAD) == 0)
        return NULL;
    elf_end(TAKE(file->elf));
    TRY(unpack_file(path, &file->unpacked));
    file->elf = elf_memory(file->unpacked.data, file->unpacked.length);
    return elf_kind(file->elf) == ELF_K_ELF ? NULL : error_new("%s is not an ELF file", path);
}

static char section_letter(Elf *elf, size_t index)
{
    GElf_Shdr section;
    if (index >= SHN_LORESERVE || !gelf_getshdr(elf_getscn(elf, index), &section))
        return 'a';
    if (section.sh_flags & SHF_EXECINSTR)
        return 't';
    if (!(section.sh_flags & SHF_ALLOC))
        return 'n';
    if (section.sh_type == SHT_NOBITS)
        return 'b';
    return section.sh_flags & SHF_WRITE ? 'd' : 'r';
}

static char symbol_letter(Elf *elf, const GElf_Sym *symbol)
{
    if (symbol->st_shndx == SHN_UNDEF)
        return 'U';
    char letter = section_letter(elf, symbol->st_shndx);
    if (GELF_ST_BIND(symbol->st_info) == STB_WEAK)
        return letter == 't' ? 'W' : 'V';
    return (char)(GELF_ST_BIND(symbol->st_info) == STB_LOCAL ? letter : toupper(letter));
}

static void add_symbols(struct arena *arena, Elf *elf, Elf_Data *table, size_t names,
                        kernel_symbol_vec *symbols)
{
    GElf_Sym symbol;
    for (int i = 1; gelf_getsym(table, i, &symbol); i++) {
        const char *name = elf_strptr(elf, names, symbol.st_name);
        /* On Arm, "$x" and "$d" mark where code and data start. */
        if (!name || !*name || *name == '$' || GELF_ST_TYPE(symbol.st_info) == STT_FILE)
            continue;
        VEC_PUSH_IN(arena, symbols,
                    {.name = arena_strdup(arena, name),
                     .address = symbol.st_value,
                     .type = symbol_letter(elf, &symbol)});
    }
}

struct error *elf_read_symbols(struct arena *arena, const char *path, kernel_symbol_vec *symbols)
{
    CLEANUP(elf_file_close) struct elf_file file = {0};
    TRY(elf_file_open(path, &file));
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file.elf, section));) {
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_SYMTAB) {
            add_symbols(arena, file.elf, elf_getdata(section, NULL), header.sh_link, symbols);
            return NULL;
        }
    }
    return error_new("%s has no symbol table", path);
}

static void add_functions(struct arena *arena, Elf *elf, Elf_Data *table, size_t names,
                          elf_function_vec *functions)
{
    GElf_Sym symbol;
    GElf_Shdr header;
    for (int i = 1; gelf_getsym(table, i, &symbol); i++) {
        const char *name = elf_strptr(elf, names, symbol.st_name);
        Elf_Scn *section = elf_getscn(elf, symbol.st_shndx);
        if (!name || GELF_ST_TYPE(symbol.st_info) != STT_FUNC || !gelf_getshdr(section, &header))
            continue;
        const Elf_Data *code = elf_rawdata(section, NULL);
        const uint64_t offset = symbol.st_value - header.sh_addr;
        if (code && code->d_buf && offset < code->d_size && symbol.st_size <= code->d_size - offset)
            VEC_PUSH_IN(arena, functions,
                        {arena_strdup(arena, name), symbol.st_shndx, symbol.st_value,
                         arena_copy(arena, (const char *)code->d_buf + offset, symbol.st_size),
                         symbol.st_size});
    }
}

struct error *elf_read_functions(struct arena *arena, const char *path, elf_function_vec *functions)
{
    CLEANUP(elf_file_close) struct elf_file file = {0};
    TRY(elf_file_open(path, &file));
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file.elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_SYMTAB)
            add_functions(arena, file.elf, elf_getdata(section, NULL), header.sh_link, functions);
    return NULL;
}

const char *elf_read_section(struct arena *arena, const char *path, const char *name, size_t *size)
{
    CLEANUP(elf_file_close) struct elf_file file = {0};
    error_free(elf_file_open(path, &file));
    size_t names = 0;
    GElf_Shdr header;
    elf_getshdrstrndx(file.elf, &names);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file.elf, section));) {
        const char *own = gelf_getshdr(section, &header) ? elf_strptr(file.elf, names, header.sh_name) : NULL;
        const Elf_Data *data = own && strcmp(own, name) == 0 ? elf_rawdata(section, NULL) : NULL;
        if (data && data->d_buf)
            return arena_copy(arena, data->d_buf, *size = data->d_size);
    }
    return NULL;
}

const char *elf_build_id(struct arena *arena, const char *path)
{
    CLEANUP(elf_file_close) struct elf_file file = {0};
    error_free(elf_file_open(path, &file));
    const char *id = NULL;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; !id && (section = elf_nextscn(file.elf, section));) {
        bool has_notes = gelf_getshdr(section, &header) && header.sh_type == SHT_NOTE;
        const Elf_Data *notes = has_notes ? elf_rawdata(section, NULL) : NULL;
        if (notes && notes->d_buf)
            id = build_id_from_notes(arena, notes->d_buf, notes->d_size);
    }
    return id;
}

bool elf_is_static(const char *path)
{
    CLEANUP(elf_file_close) struct elf_file file = {0};
    struct error *error = elf_file_open(path, &file);
    bool is_static = !error;
    error_free(error);
    GElf_Phdr segment;
    for (int i = 0; is_static && gelf_getphdr(file.elf, i, &segment); i++)
        is_static = segment.p_type != PT_INTERP;
    return is_static;
}

static void read_dynamic_section(struct arena *arena, Elf *elf, struct elf_needs *needs)
{
    GElf_Shdr header;
    GElf_Dyn entry;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_DYNAMIC)
            continue;
        for (int i = 0; gelf_getdyn(elf_getdata(section, NULL), i, &entry); i++) {
            const char **field = entry.d_tag == DT_RUNPATH  ? &needs->run_path
                                 : entry.d_tag == DT_RPATH  ? &needs->early_run_path
                                 : entry.d_tag == DT_SONAME ? &needs->soname
                                                            : NULL;
            const char *text =
                field || entry.d_tag == DT_NEEDED ? elf_strptr(elf, header.sh_link, entry.d_un.d_val) : NULL;
            if (text && field)
                *field = arena_strdup(arena, text);
            else if (text)
                VEC_PUSH_IN(arena, &needs->libraries, arena_strdup(arena, text));
        }
    }
}

bool elf_read_needs(struct arena *arena, const char *path, struct elf_needs *needs)
{
    elf_version(EV_CURRENT);
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    CLEANUP(elf_file_close) struct elf_file file = {.elf = elf_begin(fd, ELF_C_READ_MMAP, NULL)};
    GElf_Ehdr header;
    if (!gelf_getehdr(file.elf, &header) || (header.e_type != ET_EXEC && header.e_type != ET_DYN))
        return false;
    *needs = (struct elf_needs){.arch = gelf_getclass(file.elf) == ELFCLASS64 ? arch_of_elf(header.e_machine)
                                                                              : NULL};
    size_t size = 0;
    const char *bytes = elf_rawfile(file.elf, &size);
    GElf_Phdr segment;
    for (int i = 0; bytes && gelf_getphdr(file.elf, i, &segment); i++)
        if (segment.p_type == PT_INTERP && segment.p_offset < size &&
            segment.p_filesz <= size - segment.p_offset)
            needs->loader = arena_strndup(arena, bytes + segment.p_offset, segment.p_filesz);
    read_dynamic_section(arena, file.elf, needs);
    /* The loader ignores RPATH in a file that has RUNPATH. */
    if (needs->run_path)
        needs->early_run_path = NULL;
    return true;
}
