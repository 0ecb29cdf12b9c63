// SPDX-License-Identifier: GPL-2.0-only
/* Takes apart the lines that this folder's scripts print: a word, and then numbers between spaces. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* If the line starts with the word and a space, moves past them. */
bool line_starts(const char **line, const char *word);
/* Moves past the next word. Gives 0 if that is no number. */
uint64_t line_take_hex(const char **line);
