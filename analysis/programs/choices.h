// SPDX-License-Identifier: GPL-2.0-only
/* The functions among which an IFUNC's code chooses, found without running it. */
#pragma once

#include "target/program_image.h"

/* False unless its code shows that it can return nothing else. */
bool choices_find(struct arena *arena, const struct program_image *image,
                  const struct program_function *chooser, address_vec *choices);
