// SPDX-License-Identifier: GPL-2.0-only
/* The calls that have been counted. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

void tally_add(const char *function, uint64_t cost, bool in_interrupt);
/* For each function a line: its name, how many calls ran in a hard interrupt, then COST CALLS in rising
 * order. */
void tally_print(void);
