// SPDX-License-Identifier: GPL-2.0-only
/* Finds the known name that a misspelt one was most likely meant to be. */
#pragma once

#include <stddef.h>

struct speller {
    const char *word;
    const char *best; /* NULL while nothing is near enough */
    size_t distance;
};

struct speller speller_start(const char *word);
/* Equally near candidates are ranked by their own length and name, so the order of the calls does not matter.
 */
void speller_consider(struct speller *speller, const char *candidate);
