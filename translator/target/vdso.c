// SPDX-License-Identifier: GPL-2.0-only
/* Makes the target's vDSO a file, so that it is unwound and named as any library is. */
#include "base/file.h"
#include "base/own_vdso.h"
#include "target/state.h"
#include "target/vdso_frames.h"

#include <elf.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MOST_VDSO_SIZE = 1 << 20,
};

static bool read_vdso(struct target *target, struct strbuf *bytes)
{
    size_t size = 0;
    const void *own = *target->root ? NULL : own_vdso(&size);
    if (own)
        strbuf_append(bytes, own, size);
    else
        error_free(
            file_read(arena_printf(&target->arena, "%s" GUEST_VDSO, target->root), MOST_VDSO_SIZE, bytes));
    return bytes->length >= sizeof(Elf64_Ehdr);
}

static Elf64_Shdr append_section(struct strbuf *file, Elf64_Shdr header, const struct strbuf *contents)
{
    header.sh_offset = file->length;
    header.sh_size = contents->length;
    strbuf_append(file, contents->data, contents->length);
    while (file->length % sizeof(uint64_t))
        strbuf_putc(file, '\0');
    return header;
}

/* Appends the section, new names of sections, and a new table of them. Any .eh_frame loses its name. */
static void replace_frames(struct arena *arena, struct strbuf *file, const struct strbuf *frames)
{
    static const char name[] = ".eh_frame";
    Elf64_Ehdr header;
    memcpy(&header, file->data, sizeof(header));
    const size_t count = header.e_shnum;
    if (header.e_shoff != file->length - count * sizeof(Elf64_Shdr) || header.e_shoff > file->length ||
        header.e_shstrndx >= count)
        return;
    Elf64_Shdr *sections = ARENA_ARRAY(arena, Elf64_Shdr, count + 1),
               *old_names = &sections[header.e_shstrndx];
    memcpy(sections, file->data + header.e_shoff, count * sizeof(*sections));
    if (old_names->sh_offset > file->length || old_names->sh_size > file->length - old_names->sh_offset)
        return;
    AUTO_STRBUF struct strbuf names = {0};
    strbuf_append(&names, file->data + old_names->sh_offset, old_names->sh_size);
    for (Elf64_Shdr *each = sections; each < sections + count; each++)
        if (each->sh_name < names.length && strncmp(names.data + each->sh_name, name, strlen(name)) == 0)
            each->sh_name = 0;
    sections[count] = append_section(
        file, (Elf64_Shdr){.sh_name = (Elf64_Word)names.length, .sh_type = SHT_PROGBITS}, frames);
    strbuf_append(&names, name, sizeof(name));
    *old_names = append_section(file, *old_names, &names);
    header.e_shoff = file->length;
    header.e_shnum++;
    memcpy(file->data, &header, sizeof(header));
    strbuf_append(file, sections, (count + 1) * sizeof(*sections));
}

static bool overwrite(int fd, const struct strbuf *bytes)
{
    return pwrite(fd, bytes->data, bytes->length, 0) == (ssize_t)bytes->length;
}

static const char *make_file(struct target *target)
{
    AUTO_ARENA struct arena scratch = {0};
    AUTO_STRBUF struct strbuf bytes = {0}, frames = {0};
    struct program_image image;
    if (!read_vdso(target, &bytes))
        return NULL;
    const int fd = target->state->vdso_fd = memfd_create("vdso", MFD_CLOEXEC);
    const char *path = arena_printf(&target->arena, "/proc/self/fd/%d", fd);
    if (!overwrite(fd, &bytes))
        return NULL;
    if (strcmp(target->arch, "arm64") != 0)
        return path;
    struct error *error = program_image_read(&scratch, path, &image);
    if (!error) {
        vdso_frames_write(&image, &bytes, &frames);
        replace_frames(&scratch, &bytes, &frames);
    }
    error_free(error);
    return overwrite(fd, &bytes) ? path : NULL;
}

const char *target_vdso_source(struct target *target)
{
    if (!target->state->vdso_fd)
        target->state->vdso_source = make_file(target);
    return target->state->vdso_source;
}
