// SPDX-License-Identifier: GPL-2.0-only
/* What a program's .eh_frame says of its code, even in a stripped file. */
#pragma once

#include "target/program_image.h"

/* What one description covers: a function, or a part of one. It is all instructions. */
struct code_range {
    uint64_t start, end;
    bool has_landing_pads; /* places that only an exception leads to */
};

struct call_frames {
    const struct program_image *image;
    struct Elf *elf;
    struct Dwarf_CFI_s *information;
    VEC(struct code_range) ranges; /* in order */
    int fd;
};

/* A file without the section gives no range. */
void call_frames_open(const struct program_image *image, struct call_frames *frames);
void call_frames_close(struct call_frames *frames);
/* NULL if none has that address. */
const struct code_range *call_frames_range(const struct call_frames *frames, uint64_t address);
/* Whether the stack pointer is known to differ there from what it was as the function started. */
bool call_frames_has_frame(const struct call_frames *frames, uint64_t address);
