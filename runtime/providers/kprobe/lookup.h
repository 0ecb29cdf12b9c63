// SPDX-License-Identifier: GPL-2.0-only
/*
 * The kernel finds a kprobe in a hash table of only 64 chains, so with many probes each has a cost of its
 * own: that of passing those before it. Context: process.
 */
#pragma once

#include "providers/kprobe/probe.h"

void pt_lookup_calibrate(void);
/* Sets each site's lookup_steps to the number of these probes that come before its own. */
void pt_lookup_count_steps(struct pt_probe *probes, size_t count);
