// SPDX-License-Identifier: GPL-2.0-only
/*
 * A Go function first checks that its stack has room. If not, or if the scheduler wants the thread, it starts
 * over afterwards. So a probe on its first instruction would count some calls twice.
 */
#pragma once

#include "target/program_image.h"

/* The bytes of that check, which changes neither the stack nor an argument. 0 for a function without one. */
uint32_t go_stack_check_size(const struct program_image *image, const struct program_function *function);
