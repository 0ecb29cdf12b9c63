// SPDX-License-Identifier: GPL-2.0-only
/* How a result is to look where it is printed. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Which rows the user asked for. Zeroed, it is all of them in their own order. */
struct selection {
    const char *sort;
    unsigned top, depth;
    bool has_min_share;
    double min_share; /* from 0 to 1 */
};

struct view {
    size_t width; /* of the terminal; 0 elsewhere, for no limit */
    size_t rows;  /* that a table may have there, likewise */
    bool colour;
    bool groups_digits; /* for people; a pipe gets numbers that other programs can read */
    bool tree;
    bool has_intervals, has_printed; /* --interval was given; and one has been printed */
    struct selection selection;
};

struct view view_of(int fd);
