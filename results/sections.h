// SPDX-License-Identifier: GPL-2.0-only
/* A result as a run of titled tables, which the terminal and the page both show. */
#pragma once

#include "results/grid.h"

struct section {
    const char *title; /* may be NULL */
    struct grid grid;
    bool is_sortable;
};

struct sections {
    struct arena arena;
    const struct view *view;
    VEC(struct section *) all;
};

#define AUTO_SECTIONS CLEANUP(sections_free)

struct section *sections_add(struct sections *sections, const char *title);
void sections_print(struct sections *sections, struct strbuf *out);
void sections_free(struct sections *sections);
