// SPDX-License-Identifier: GPL-2.0-only
/* Disassembled code, as results hold and show it. */
#pragma once

#include "results/grid.h"
#include "results/profile.h"

struct listed_instruction {
    uint64_t offset, size;
    const char *text;
    const char *file; /* NULL without DWARF */
    uint64_t line;
    uint64_t samples, events;
};

typedef VEC(struct listed_instruction) listing;

extern const struct field instruction_fields[];

/* "file:line", or "". */
const char *source_text(struct arena *arena, const char *file, uint64_t line);
/* The members "file" and "line", which may be null. */
void json_source(struct strbuf *out, const char *file, uint64_t line);
void json_listing(struct strbuf *out, const char *name, const listing *instructions, bool with_samples);

/* Whether code was left out before this instruction. It then gets a row of its own before its row. */
bool listing_skips(const listing *instructions, const struct listed_instruction *instruction);
/* The columns for the offset, the text and the source line. `inks` has one for each instruction. */
void listing_fill(struct grid *grid, const listing *instructions, const enum ink *inks);
