// SPDX-License-Identifier: GPL-2.0-only
/* A kernel's or a module's build id, in hex, from its ELF notes. NULL if they hold none. */
#pragma once

#include "base/arena.h"

const char *build_id_from_notes(struct arena *arena, const char *notes, size_t size);
/* For /sys/kernel/notes. */
const char *build_id_from_notes_file(struct arena *arena, const char *path);
