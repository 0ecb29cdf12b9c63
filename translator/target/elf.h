// SPDX-License-Identifier: GPL-2.0-only
/* What pmtap reads from vmlinux, a module or an object. */
#pragma once

#include "target/target.h"

/* Appends the named symbols, the undefined ('U') too. The file may be compressed. */
MUST_CHECK struct error *elf_read_symbols(struct arena *arena, const char *path, kernel_symbol_vec *symbols);
/* The id in hex, or NULL. */
const char *elf_build_id(struct arena *arena, const char *path);
/* Whether it is a program that needs no dynamic loader. */
bool elf_is_static(const char *path);
