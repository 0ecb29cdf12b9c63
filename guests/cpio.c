// SPDX-License-Identifier: GPL-2.0-only
#include "guests/cpio.h"

#include <string.h>
#include <sys/sysmacros.h>

static void pad(struct strbuf *archive)
{
    strbuf_repeat(archive, '\0', -archive->length & 3);
}

void cpio_add(struct strbuf *archive, const struct cpio_entry *entry)
{
    enum {
        INODE,
        MODE,
        USER,
        GROUP,
        LINKS,
        TIME,
        SIZE,
        MAJOR,
        MINOR,
        NODE_MAJOR,
        NODE_MINOR,
        NAME_SIZE,
        SUM,
        FIELDS
    };
    const size_t header[FIELDS] = {
        [MODE] = entry->mode,
        [LINKS] = 1,
        [SIZE] = entry->size,
        [NODE_MAJOR] = major(entry->device),
        [NODE_MINOR] = minor(entry->device),
        [NAME_SIZE] = strlen(entry->name) + 1,
    };
    strbuf_puts(archive, "070701");
    for (size_t i = 0; i < FIELDS; i++)
        strbuf_printf(archive, "%08zx", header[i]);
    strbuf_append(archive, entry->name, header[NAME_SIZE]);
    pad(archive);
    if (entry->size)
        strbuf_append(archive, entry->data, entry->size);
    pad(archive);
}

void cpio_finish(struct strbuf *archive)
{
    cpio_add(archive, &(struct cpio_entry){.name = "TRAILER!!!"});
}
