// SPDX-License-Identifier: GPL-2.0-only
/* The stubs of a procedure linkage table, through which a file calls the functions of other files. */
#pragma once

#include "target/program_image.h"

typedef VEC(struct program_function) program_stub_vec;

/* Each has the name of the function that it leads to. */
program_stub_vec program_stubs_find(struct arena *arena, const struct program_image *image);
