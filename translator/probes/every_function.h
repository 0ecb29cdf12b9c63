// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "probes/probes.h"

/*
 * Adds a site at the entry of every function of the running kernel and its modules. Returns how many are left
 * out because they must not be probed, or cannot be found.
 */
uint32_t every_function(struct probe_resolver *resolver, site_vec *sites);

/* Given them one at a time, ftrace copies its whole filter for each. */
bool can_hook_every_function(struct probe_resolver *resolver);
