// SPDX-License-Identifier: GPL-2.0-only
/* What it takes to pair the calls of a program's function with their returns. */
#pragma once

#include "probes/process.h"

/* Why that function's return cannot be probed, worded to follow its name; or NULL. */
const char *process_why_no_return(const struct process_file *file, const char *symbol);
/* Adds a site at each function by which the model's processes may skip returns. */
void process_skipping_sites(struct probe_resolver *resolver, const struct site *model, site_vec *sites);
