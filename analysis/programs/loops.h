// SPDX-License-Identifier: GPL-2.0-only
/* A probe on a function's first instruction cannot tell a call from a jump back to it. */
#pragma once

#include "target/program_image.h"

/* Whether a branch or a jump in the function leads to its start. */
bool loops_to_entry(const struct program_image *image, const struct program_function *function);
