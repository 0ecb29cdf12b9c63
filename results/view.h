// SPDX-License-Identifier: GPL-2.0-only
/* How a result is to look where it is printed. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct view {
    size_t width; /* of the terminal; 0 elsewhere, for no limit */
    bool colour;
    bool groups_digits; /* for people; a pipe gets numbers that other programs can read */
    bool tree;
};

struct view view_of(int fd);
