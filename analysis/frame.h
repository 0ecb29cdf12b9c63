// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "analysis/symtab.h"

#define FRAME_IS_MADE SIZE_MAX

/*
 * For x86-64 code that keeps frame pointers: how many words lie on the stack above the function's return
 * address when it is about to run the instruction at `address`. FRAME_IS_MADE if the frame register leads to
 * that return address, or if the code does not tell.
 */
size_t frame_words_pushed(const struct function *function, uint64_t address);
