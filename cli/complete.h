// SPDX-License-Identifier: GPL-2.0-only
/* pmtap --complete WORD...: what the shells' completion scripts ask. */
#pragma once

#include "base/vec.h"

/*
 * `words` follow the program's name, and the last is the one being typed. Prints a line for each word that it
 * may become. Returns COMPLETE_FILES where a file's name fits too.
 */
int complete_words(const string_vec *words);

enum {
    COMPLETE_FILES = 3
};
