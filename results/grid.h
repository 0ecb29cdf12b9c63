// SPDX-License-Identifier: GPL-2.0-only
/* Aligned columns of text that fit a terminal. */
#pragma once

#include "base/strbuf.h"
#include "base/vec.h"
#include "results/view.h"

#include <stdint.h>

enum ink {
    INK_PLAIN,
    INK_BOLD,
    INK_FAINT,
    INK_BAD,
    INK_GOOD,
    INK_WARNING,
};

struct grid_cell {
    const char *text;
    enum ink ink;
};

struct grid_column {
    const char *group, *title; /* the two lines of its heading; `group` may be "" */
    bool is_text;              /* aligned left, and cut if it must be. Numbers are rounded instead */
    bool is_whole;             /* text that is never cut */
    bool keeps_end;            /* text that is cut in its middle */
    bool keeps_width;          /* text that is cut only when every spare column has gone */
    unsigned spare;            /* 0 always shows. The higher, the sooner it goes for want of room */
    VEC(struct grid_cell) cells;
    size_t width;
    bool hidden;
};

struct grid {
    struct arena *arena;
    const struct view *view;
    VEC(struct grid_column) columns;
    VEC(struct grid_cell) notes; /* paragraphs below it */
    bool hides_quietly;          /* its spare columns are extras, which nobody will miss */
};

/* Starts a column. The cells that are added after it fill it from the top. */
void grid_column(struct grid *grid, const char *group, const char *title, unsigned spare);
struct grid_column *grid_text_column(struct grid *grid, const char *title, unsigned spare);
/* `text` may hold any bytes. */
void grid_cell(struct grid *grid, enum ink ink, const char *text);
void grid_note(struct grid *grid, enum ink ink, const char *text);

const char *grid_count(const struct grid *grid, uint64_t count);
/* With one decimal while that says something. */
const char *grid_mean(const struct grid *grid, double mean);
/* The same, but a whole number has no decimal. */
const char *grid_average(const struct grid *grid, double average);
/* With two decimals, and never as a false 0.00. */
const char *grid_ratio(const struct grid *grid, double ratio);
/* In percent, and never as a false 0.0%. */
const char *grid_share(const struct grid *grid, uint64_t part, uint64_t whole);

void grid_print(struct grid *grid, struct strbuf *out);
