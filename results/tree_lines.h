// SPDX-License-Identifier: GPL-2.0-only
/* The lines of a call tree as it is shown: in order, and with what is small or too deep folded. */
#pragma once

#include "results/profile.h"
#include "results/view.h"

struct tree_line {
    const struct profile_row *row; /* NULL where the line stands for several paths */
    size_t folded; /* how many; 0 for the line of a graph's calls whose callers were not kept */
    size_t depth;
    bool lacks_callers;
    uint64_t calls;
    uint64_t *total, *self; /* for each event. `self` has all that no line below this one shows */
};

struct tree_lines {
    VEC(struct tree_line) all;
    size_t event;        /* by which they are ordered and folded */
    double whole;        /* its cost in the whole tree */
    size_t folded_paths; /* with all below them */
    bool is_cut;         /* by --depth */
};

struct tree_lines tree_lines_of(struct arena *arena, const struct profile *profile,
                                const struct selection *selection);
