// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "base/error.h"
#include "debuginfo/type_source.h"

struct dwarf_file;

/* Reads only the index, which it makes if the cache has none for this build. */
MUST_CHECK struct error *dwarf_file_open(struct arena *arena, const char *path, const char *module,
                                         const char *arch, struct dwarf_file **file);
/* Closing it closes the file. */
struct type_source *dwarf_file_type_source(struct dwarf_file *file);
