// SPDX-License-Identifier: GPL-2.0-only
/* The dynamic loader and the libraries that the programs among a guest's files need. */
#pragma once

#include "base/vec.h"

struct guest_file {
    const char *source, *destination;
    const char *link; /* NULL, or the guest's path of the same file */
};

typedef VEC(struct guest_file) guest_file_vec;

/* Appends them to `files`, and warns of each that this machine lacks. */
void libraries_add(struct arena *arena, const char *arch, guest_file_vec *files);
