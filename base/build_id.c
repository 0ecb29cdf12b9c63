// SPDX-License-Identifier: GPL-2.0-only
#include "base/build_id.h"

#include "base/file.h"

#include <elf.h>
#include <stdio.h>
#include <string.h>

static size_t padded(size_t size)
{
    return (size + 3) & ~(size_t)3;
}

const char *build_id_from_notes(struct arena *arena, const char *notes, size_t size)
{
    Elf64_Nhdr note;
    for (size_t at = 0; at + sizeof(note) <= size;) {
        memcpy(&note, notes + at, sizeof(note));
        size_t name = at + sizeof(note), value = name + padded(note.n_namesz);
        at = value + padded(note.n_descsz);
        if (at > size || note.n_type != NT_GNU_BUILD_ID || note.n_namesz != sizeof(ELF_NOTE_GNU) ||
            memcmp(notes + name, ELF_NOTE_GNU, sizeof(ELF_NOTE_GNU)) != 0)
            continue;
        char *hex = arena_alloc(arena, 2 * (size_t)note.n_descsz + 1);
        for (size_t i = 0; i < note.n_descsz; i++)
            snprintf(hex + 2 * i, 3, "%02x", (unsigned char)notes[value + i]);
        return hex;
    }
    return NULL;
}

const char *build_id_from_notes_file(struct arena *arena, const char *path)
{
    AUTO_STRBUF struct strbuf notes = {0};
    error_free(file_read(path, 1 << 20, &notes));
    return build_id_from_notes(arena, notes.data, notes.length);
}
