// SPDX-License-Identifier: GPL-2.0-only
/* No table names the stubs. Each jumps through a slot, and the relocation of that slot has the name. */
#include "target/program_stubs.h"

#include "base/file.h"
#include "base/table.h"

#include <fcntl.h>
#include <gelf.h>
#include <inttypes.h>
#include <string.h>

static void close_elf(Elf **elf)
{
    elf_end(*elf);
}

static const char *slot_key(struct arena *arena, uint64_t slot)
{
    return arena_printf(arena, "%" PRIx64, slot);
}

static void name_slots(struct arena *arena, Elf *elf, Elf_Scn *relocations, size_t link, struct table *names)
{
    Elf_Scn *symbols = elf_getscn(elf, link);
    GElf_Shdr header;
    GElf_Rela entry;
    GElf_Sym symbol;
    for (int i = 0; gelf_getshdr(symbols, &header) && gelf_getrela(elf_getdata(relocations, NULL), i, &entry);
         i++) {
        const char *name = gelf_getsym(elf_getdata(symbols, NULL), (int)GELF_R_SYM(entry.r_info), &symbol)
                               ? elf_strptr(elf, header.sh_link, symbol.st_name)
                               : NULL;
        if (name && *name)
            table_set(arena, names, slot_key(arena, entry.r_offset), arena_strdup(arena, name));
    }
}

/* "jmp *slot(%rip)", perhaps after endbr64 and with the prefix bnd. `*jump` moves past the endbr64. */
static uint64_t x86_64_slot(const unsigned char code[16], uint64_t *jump)
{
    const size_t start = memcmp(code, "\xf3\x0f\x1e\xfa", 4) == 0 ? 4 : 0, at = start + (code[start] == 0xf2);
    int32_t distance;
    memcpy(&distance, code + at + 2, sizeof(distance));
    *jump += start;
    return code[at] == 0xff && code[at + 1] == 0x25 ? *jump - start + at + 6 + (uint64_t)distance : 0;
}

/* "adrp x16, page" and "ldr x17, [x16, offset]". */
static uint64_t arm64_slot(const unsigned char code[16], uint64_t address)
{
    uint32_t words[2];
    memcpy(words, code, sizeof(words));
    if ((words[0] & 0x9f00001f) != 0x90000010 || (words[1] & 0xffc003ff) != 0xf9400211)
        return 0;
    const int64_t pages = (int64_t)((words[0] >> 3 & 0x1ffffc) | (words[0] >> 29 & 3));
    const int64_t signed_pages = pages < 1 << 20 ? pages : pages - (1 << 21);
    return (address & ~UINT64_C(0xfff)) + (uint64_t)(signed_pages * 4096) +
           (uint64_t)(words[1] >> 10 & 0xfff) * 8;
}

static void add_stubs(struct arena *arena, Elf_Scn *section, const GElf_Shdr *header, bool is_arm64,
                      const struct table *names, program_stub_vec *stubs)
{
    const Elf_Data *data = elf_getdata(section, NULL);
    const size_t step = is_arm64 ? 4 : header->sh_entsize == 8 ? 8 : 16;
    for (size_t at = 0; data && data->d_buf && at < data->d_size; at += step) {
        unsigned char code[16] = {0};
        memcpy(code, (const char *)data->d_buf + at, data->d_size - at < 16 ? data->d_size - at : 16);
        uint64_t address = header->sh_addr + at;
        const uint64_t slot = is_arm64 ? arm64_slot(code, address) : x86_64_slot(code, &address);
        const char *name = slot ? table_get(names, slot_key(arena, slot)) : NULL;
        if (name)
            VEC_PUSH_IN(arena, stubs, {name, program_source_name(arena, name), address, .is_global = true});
    }
}

program_stub_vec program_stubs_find(struct arena *arena, const struct program_image *image)
{
    AUTO_CLOSE int fd = open(image->source, O_RDONLY | O_CLOEXEC);
    CLEANUP(close_elf) Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    program_stub_vec stubs = {0};
    struct table names = {0};
    GElf_Shdr header;
    size_t section_names = 0;
    elf_getshdrstrndx(elf, &section_names);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_RELA && (header.sh_flags & SHF_ALLOC))
            name_slots(arena, elf, section, header.sh_link, &names);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &header) &&
            strncmp(elf_strptr(elf, section_names, header.sh_name) ?: "", ".plt", strlen(".plt")) == 0)
            add_stubs(arena, section, &header, program_image_is_arm64(image), &names, &stubs);
    return stubs;
}
