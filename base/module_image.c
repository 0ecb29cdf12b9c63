// SPDX-License-Identifier: GPL-2.0-only
#include "base/module_image.h"

#include <elf.h>
#include <string.h>

static bool holds(const struct strbuf *image, uint64_t offset, uint64_t size)
{
    return offset <= image->length && size <= image->length - offset;
}

static bool read_section_header(const struct strbuf *image, const Elf64_Ehdr *file, size_t index,
                                Elf64_Shdr *section)
{
    if (!holds(image, file->e_shoff, (index + 1) * sizeof(*section)))
        return false;
    memcpy(section, image->data + file->e_shoff + index * sizeof(*section), sizeof(*section));
    return section->sh_type != SHT_NOBITS && holds(image, section->sh_offset, section->sh_size);
}

char *module_image_section(const struct strbuf *image, const char *name, size_t *size)
{
    Elf64_Ehdr file;
    Elf64_Shdr names, section;
    if (image->length < sizeof(file))
        return NULL;
    memcpy(&file, image->data, sizeof(file));
    if (memcmp(file.e_ident, ELFMAG, SELFMAG) != 0 || file.e_ident[EI_CLASS] != ELFCLASS64 ||
        !read_section_header(image, &file, file.e_shstrndx, &names))
        return NULL;
    for (size_t i = 1; i < file.e_shnum; i++) {
        if (read_section_header(image, &file, i, &section) && section.sh_name < names.sh_size &&
            strcmp(image->data + names.sh_offset + section.sh_name, name) == 0) {
            *size = section.sh_size;
            return image->data + section.sh_offset;
        }
    }
    return NULL;
}

bool module_image_is_signed(const struct strbuf *image)
{
    static const char mark[] = "~Module signature appended~\n";
    return image->length >= strlen(mark) &&
           memcmp(image->data + image->length - strlen(mark), mark, strlen(mark)) == 0;
}

/* The value of name= in .modinfo, and the room that it has with the padding after it. */
static char *find_name(const struct strbuf *image, size_t *room)
{
    size_t size;
    char *info = module_image_section(image, ".modinfo", &size);
    for (size_t at = 0; info && at < size; at += strlen(info + at) + 1) {
        if (strncmp(info + at, "name=", 5) != 0)
            continue;
        size_t end = at + strlen(info + at);
        while (end < size && !info[end])
            end++;
        *room = end - at - 5;
        return info + at + 5;
    }
    return NULL;
}

const char *module_image_name(const struct strbuf *image)
{
    size_t room;
    return find_name(image, &room);
}

struct error *module_image_rename(struct strbuf *image, const char *name)
{
    size_t room, size;
    char *in_info = find_name(image, &room);
    char *module = module_image_section(image, ".gnu.linkonce.this_module", &size);
    char *in_module = in_info && module ? memmem(module, size, in_info, strlen(in_info) + 1) : NULL;
    if (!in_module || (size_t)(module + size - in_module) <= MODULE_NAME_LIMIT)
        return error_new("the file is not a kernel module");
    if (strlen(name) > MODULE_NAME_LIMIT || strlen(name) >= room)
        return error_new("the module name '%s' is longer than %d characters", name, MODULE_NAME_LIMIT);
    strncpy(in_info, name, room);
    strncpy(in_module, name, MODULE_NAME_LIMIT);
    return NULL;
}
