// SPDX-License-Identifier: GPL-2.0-only
/* The functions of a program or a library that a sample fell in. Addresses are as it was linked. */
#pragma once

#include "analysis/symtab.h"
#include "target/program_image.h"
#include "target/programs.h"

struct program_symbols {
    struct program_file file;
    struct program_image image;  /* its functions are in order of address */
    struct function **functions; /* for each of those; made when it is first asked for */
};

/* NULL if it is no program for the target. */
struct program_symbols *program_symbols_read(struct symtab *symtab, struct program_file file);
/* NULL if no symbol covers the address. */
struct function *program_function_at(struct symtab *symtab, struct program_symbols *symbols,
                                     uint64_t address);
/* Gives it its code and instructions, if they can be had. */
void program_function_decode(struct symtab *symtab, struct function *function);
