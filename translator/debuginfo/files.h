// SPDX-License-Identifier: GPL-2.0-only
/* Finds the file with the DWARF of a module, or of vmlinux for NULL. It must have the right build id. */
#pragma once

#include "target/target.h"

/* Each is NULL if there is none. */
const char *debug_file_installed(struct arena *arena, struct target *target, const char *module);
/* From the servers of DEBUGINFOD_URLS, or from their cache. */
const char *debug_file_downloaded(struct arena *arena, struct target *target, const char *module);
