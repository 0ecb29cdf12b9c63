// SPDX-License-Identifier: GPL-2.0-only
/* What pmtap reads from vmlinux, a module or an object. */
#pragma once

#include "target/arch.h"
#include "target/target.h"

/* Appends the named symbols, the undefined ('U') too. The file may be compressed. */
MUST_CHECK struct error *elf_read_symbols(struct arena *arena, const char *path, kernel_symbol_vec *symbols);

struct elf_function {
    const char *name;
    size_t section;
    uint64_t address; /* in a module, from the start of its section */
    const uint8_t *bytes;
    size_t size;
};

typedef VEC(struct elf_function) elf_function_vec;

/* Appends each function, with a copy of its code. */
MUST_CHECK struct error *elf_read_functions(struct arena *arena, const char *path,
                                            elf_function_vec *functions);
/* The id in hex, or NULL. */
const char *elf_build_id(struct arena *arena, const char *path);
/* Whether it is a program that needs no dynamic loader. */
bool elf_is_static(const char *path);

struct elf_needs {
    const struct arch *arch; /* NULL for one that pmtap lacks */
    /* Each may be NULL. The loader tries RPATH, the early one, before LD_LIBRARY_PATH, and RUNPATH after. */
    const char *loader, *soname, *early_run_path, *run_path;
    string_vec libraries;
};

/* False unless the file is a program or a shared library. */
bool elf_read_needs(struct arena *arena, const char *path, struct elf_needs *needs);
/* A copy of its bytes; NULL if the file has no such section, or cannot be read. */
const char *elf_read_section(struct arena *arena, const char *path, const char *name, size_t *size);
