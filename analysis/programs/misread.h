// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "target/program_image.h"

/*
 * If a probe would keep the function's first instruction from running (see abi/user_instructions.h), and the
 * second can stand for the entry: the size of the first. Otherwise 0.
 */
uint32_t misread_start_size(const struct program_image *image, const struct program_function *function);
