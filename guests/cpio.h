// SPDX-License-Identifier: GPL-2.0-only
/* The "newc" archive format, which the kernel unpacks as its initramfs. */
#pragma once

#include "base/strbuf.h"

#include <sys/types.h>

struct cpio_entry {
    const char *name;
    mode_t mode; /* with the file's type */
    dev_t device;
    const char *data;
    size_t size;
};

void cpio_add(struct strbuf *archive, const struct cpio_entry *entry);
void cpio_finish(struct strbuf *archive);
