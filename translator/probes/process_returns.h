// SPDX-License-Identifier: GPL-2.0-only
/* A return probe replaces a return address for as long as the call lasts. This keeps that from doing harm. */
#pragma once

#include "probes/process.h"

/* Why that function's return cannot be probed, worded to follow its name; or NULL. */
const char *process_why_no_return(const struct process_file *file, const char *symbol, uint64_t offset);
/* Adds a site at each function after which the model's processes may read their return addresses. */
void process_unwinders(struct probe_resolver *resolver, const struct site *model, site_vec *sites);
