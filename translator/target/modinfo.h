// SPDX-License-Identifier: GPL-2.0-only
/* What a module's file says about it. */
#pragma once

#include "base/arena.h"
#include "base/strbuf.h"

/* The name that the kernel uses for "dm-mod" or "drivers/md/dm-mod.ko.xz": "dm_mod". */
char *module_name_of(struct arena *arena, const char *path);
/* The value of a field such as "depends" in a module's image, or NULL. */
const char *modinfo_field(const struct strbuf *image, const char *field);
