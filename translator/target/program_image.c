// SPDX-License-Identifier: GPL-2.0-only
#include "target/program_image.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* libiberty's, whose header each distribution keeps in another place. */
char *cplus_demangle_v3(const char *mangled, int options);
char *rust_demangle(const char *mangled, int options);

enum {
    MARK_NOTE_TYPE = 3,
    ARM64_BINDER_SIZE = 32, /* the code at the start of a PLT, which does make a frame */
};

static void close_elf(Elf **elf)
{
    elf_end(*elf);
}

const char *program_source_name(struct arena *arena, const char *symbol)
{
    const char *plain = arena_strndup(arena, symbol, strcspn(symbol, "."));
    /* Rust's older names are valid as C++, and end in a hash. */
    AUTO_FREE char *demangled = rust_demangle(plain, 0) ?: cplus_demangle_v3(plain, 0);
    return demangled ? arena_strdup(arena, demangled) : plain;
}

static void add_functions(struct arena *arena, Elf *elf, Elf_Scn *section, size_t names,
                          struct program_image *image)
{
    GElf_Sym raw;
    for (int i = 1; gelf_getsym(elf_getdata(section, NULL), i, &raw); i++) {
        const char *versioned = elf_strptr(elf, names, raw.st_name) ?: "";
        const char *symbol = arena_strndup(arena, versioned, strcspn(versioned, "@"));
        const unsigned type = GELF_ST_TYPE(raw.st_info);
        if (*symbol && raw.st_shndx != SHN_UNDEF &&
            (type == STT_FUNC || type == STT_GNU_IFUNC || strcmp(symbol, SIGNAL_RETURN_SYMBOL) == 0))
            VEC_PUSH_IN(arena, &image->functions,
                        {symbol, image->is_go ? symbol : program_source_name(arena, symbol), raw.st_value,
                         raw.st_size, type == STT_GNU_IFUNC, GELF_ST_BIND(raw.st_info) != STB_LOCAL});
    }
}

/* Three addresses and three strings. The second address tells how far prelinking has moved the file. */
static void add_mark(struct arena *arena, const char *note, size_t size, uint64_t base,
                     struct program_image *image)
{
    uint64_t addresses[3];
    if (size <= sizeof(addresses))
        return;
    memcpy(addresses, note, sizeof(addresses));
    const size_t length = size - sizeof(addresses);
    char *texts = ARENA_ARRAY(arena, char, length + 3);
    memcpy(texts, note + sizeof(addresses), length);
    const char *name = strchr(texts, '\0') + 1;
    const uint64_t moved = base ? base - addresses[1] : 0;
    VEC_PUSH_IN(
        arena, &image->marks,
        {texts, name, strchr(name, '\0') + 1, addresses[0] + moved, addresses[2] ? addresses[2] + moved : 0});
}

static void add_marks(struct arena *arena, Elf_Scn *section, uint64_t base, struct program_image *image)
{
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Nhdr header;
    for (size_t at = 0, name, note; data && (at = gelf_getnote(data, at, &header, &name, &note));)
        if (header.n_type == MARK_NOTE_TYPE)
            add_mark(arena, (const char *)data->d_buf + note, header.n_descsz, base, image);
}

static Elf_Scn *section_named(Elf *elf, const char *name, GElf_Shdr *header)
{
    size_t names = 0;
    elf_getshdrstrndx(elf, &names);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, header) && strcmp(elf_strptr(elf, names, header->sh_name) ?: "", name) == 0)
            return section;
    return NULL;
}

static bool add_table(struct arena *arena, Elf *elf, const char *name, struct program_image *image)
{
    GElf_Shdr header;
    Elf_Scn *section = section_named(elf, name, &header);
    if (section && header.sh_type != SHT_NOBITS)
        add_functions(arena, elf, section, header.sh_link, image);
    return section != NULL;
}

static bool is_marked_as_pie(Elf *elf)
{
    GElf_Shdr header;
    Elf_Scn *section = section_named(elf, ".dynamic", &header);
    GElf_Dyn entry;
    for (int i = 0; section && gelf_getdyn(elf_getdata(section, NULL), i, &entry); i++)
        if (entry.d_tag == DT_FLAGS_1)
            return entry.d_un.d_val & DF_1_PIE;
    return false;
}

/* The linker puts them side by side. */
static void find_linkage(Elf *elf, struct program_image *image)
{
    static const char *const names[] = {".plt", ".plt.got", ".plt.sec", ".iplt"};
    GElf_Shdr header;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!section_named(elf, names[i], &header))
            continue;
        if (!image->linkage_end || header.sh_addr < image->linkage_start)
            image->linkage_start = header.sh_addr;
        if (header.sh_addr + header.sh_size > image->linkage_end)
            image->linkage_end = header.sh_addr + header.sh_size;
    }
}

struct error *program_image_read(struct arena *arena, const char *path, struct program_image *image)
{
    elf_version(EV_CURRENT);
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return error_errno(errno, "cannot read %s", path);
    CLEANUP(close_elf) Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    GElf_Ehdr header;
    if (!gelf_getehdr(elf, &header) || (header.e_type != ET_EXEC && header.e_type != ET_DYN))
        return error_new("%s is not a compiled program or a shared library", path);
    *image = (struct program_image){.arch = gelf_getclass(elf) == ELFCLASS64 ? arch_of_elf(header.e_machine)
                                                                             : NULL,
                                    .is_32_bit = gelf_getclass(elf) == ELFCLASS32,
                                    .is_executable = header.e_type == ET_EXEC || is_marked_as_pie(elf),
                                    .source = path,
                                    .entry = header.e_entry};
    elf_rawfile(elf, &image->size);
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD)
            VEC_PUSH_IN(arena, &image->segments,
                        {segment.p_vaddr, segment.p_offset, segment.p_filesz, segment.p_flags & PF_X});
    GElf_Shdr section;
    image->is_go = section_named(elf, ".go.buildinfo", &section) ||
                   section_named(elf, ".gopclntab", &section) ||
                   section_named(elf, ".note.go.buildid", &section);
    image->has_debug_frame =
        section_named(elf, ".debug_frame", &section) || section_named(elf, ".zdebug_frame", &section);
    if (section_named(elf, ".note.gnu.build-id", &section))
        image->build_id_offset = section.sh_offset + sizeof(GElf_Nhdr) + sizeof(ELF_NOTE_GNU);
    if (header.e_machine == EM_AARCH64 && section_named(elf, ".plt", &section) &&
        section.sh_size > ARM64_BINDER_SIZE) {
        image->stubs_address = section.sh_addr + ARM64_BINDER_SIZE;
        image->stubs_size = section.sh_size - ARM64_BINDER_SIZE;
    }
    find_linkage(elf, image);
    image->frames_section = elf_ndxscn(section_named(elf, ".eh_frame", &section));
    add_table(arena, elf, ".dynsym", image);
    image->has_symbol_table = add_table(arena, elf, ".symtab", image);
    const uint64_t base = section_named(elf, ".stapsdt.base", &section) ? section.sh_addr : 0;
    add_marks(arena, section_named(elf, ".note.stapsdt", &section), base, image);
    return NULL;
}

void program_image_add_symbols(struct arena *arena, const char *debug_file, struct program_image *image)
{
    AUTO_CLOSE int fd = open(debug_file, O_RDONLY | O_CLOEXEC);
    CLEANUP(close_elf) Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    image->has_symbol_table |= add_table(arena, elf, ".symtab", image);
}

static int compare_functions(const void *first, const void *second)
{
    const struct program_function *a = first, *b = second;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    if ((a->size != 0) != (b->size != 0))
        return a->size ? 1 : -1;
    if (a->is_global != b->is_global)
        return a->is_global ? 1 : -1;
    const int underscores = (int)strspn(b->name, "_") - (int)strspn(a->name, "_");
    return underscores ?: (int)strlen(b->name) - (int)strlen(a->name) ?: strcmp(b->name, a->name);
}

void program_image_sort(struct program_image *image)
{
    if (image->functions.count)
        qsort(image->functions.items, image->functions.count, sizeof(*image->functions.items),
              compare_functions);
}

bool program_image_offset(const struct program_image *image, uint64_t address, uint64_t *offset)
{
    VEC_EACH(segment, &image->segments) {
        if (address - segment->address < segment->size) {
            *offset = address - segment->address + segment->offset;
            return true;
        }
    }
    return false;
}

bool program_image_address(const struct program_image *image, uint64_t offset, uint64_t *address)
{
    VEC_EACH(segment, &image->segments) {
        if (offset - segment->offset < segment->size) {
            *address = offset - segment->offset + segment->address;
            return true;
        }
    }
    return false;
}

bool program_image_bytes(const struct program_image *image, uint64_t offset, void *bytes, size_t size)
{
    AUTO_CLOSE int fd = open(image->source, O_RDONLY | O_CLOEXEC);
    memset(bytes, 0, size);
    return pread(fd, bytes, size, (off_t)offset) == (ssize_t)size;
}
