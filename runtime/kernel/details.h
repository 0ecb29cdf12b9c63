// SPDX-License-Identifier: GPL-2.0-only
/* What --by, --cgroup and --slowest do at a call. They take the place of a site's dispatches, and run those.
 */
#pragma once

#include "kernel/site.h"

/* Context: process. For a site that measures, in a run that has details. */
void pt_details_attach(struct pt_live_site *live);

struct pt_cpu;

/* Context: any, with the CPU claimed. The row of a call that is to be measured, or PT_NO_ROW if that takes
 * longer to tell. */
u32 pt_details_known_row(const struct pt_cpu *cpu, u32 site, unsigned long return_address);
