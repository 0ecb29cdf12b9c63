// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "target/function_exits.h"
#include "target/program_image.h"

/* For several functions of one file. Each has its symbol, address and size set. */
void exits_find(struct arena *arena, const struct program_image *image,
                struct function_exits *const *functions, size_t count);
