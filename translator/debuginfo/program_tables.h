// SPDX-License-Identifier: GPL-2.0-only
/* The tables of abi/programs.h, by which a handler unwinds and names a program's stack. */
#pragma once

#include "abi/programs.h"
#include "debuginfo/code.h"
#include "target/program_image.h"

struct program_tables {
    const char *path;
    struct pt_file_version version;
    bool is_needed, is_described;
    VEC(struct pt_unwind_rule) rules;
    VEC(struct pt_unwind_row) frames;
    VEC(struct pt_function_row) functions;
    VEC(struct pt_line_row) lines;
    VEC(char) texts;
};

typedef VEC(struct program_tables) program_tables_vec;

/* Marks it as described. Each of these three leaves out what lies beyond 4 GB. */
void program_tables_add_functions(struct arena *arena, const struct program_image *image,
                                  struct program_tables *tables);
void program_tables_add_lines(struct arena *arena, const struct program_image *image,
                              struct dwarf_file *dwarf, struct program_tables *tables);
/* Only lines, at offsets that count from PT_ANCHOR_OFFSET. */
void program_tables_add_kernel_lines(struct arena *arena, struct dwarf_file *dwarf,
                                     struct program_tables *tables);
/* program_frames.c: from .eh_frame, or else from .debug_frame. */
void program_tables_add_frames(struct arena *arena, const struct program_image *image,
                               struct program_tables *tables);
