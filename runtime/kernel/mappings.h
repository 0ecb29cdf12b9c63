// SPDX-License-Identifier: GPL-2.0-only
/* What the current process has mapped at an address. Context: any. */
#pragma once

#include <linux/types.h>

struct pt_mapping {
    u64 start, end, offset;
    const struct file *file;   /* may be null; nothing holds it, so it is only for fault-safe reads */
    const struct inode *inode; /* likewise */
    bool is_code;
};

bool pt_mapping_find(u64 address, struct pt_mapping *mapping);
bool pt_mapping_is_vdso(const struct pt_mapping *mapping);
/* The last part of its file's path, "[vdso]", or "". */
void pt_mapping_name(const struct pt_mapping *mapping, char *name, size_t size);
