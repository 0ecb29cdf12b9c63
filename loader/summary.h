// SPDX-License-Identifier: GPL-2.0-only
/* From the raw sums to the profile that is shown. */
#pragma once

#include "loader/tallies.h"

/* Adds rows, paths, logged calls, calibrations and losses to a profile that has its events and flags. */
void summarise(const struct tallies *tallies, struct profile *profile);

/* For summary_paths.c. `places` gives each of the module's rows its index in the profile, plus 1, or 0. */
void summarise_paths(const struct tallies *tallies, const size_t *places, struct profile *profile);
/* As a result names it. */
/* NULL for a site that is not in the kernel's code, or that has not been attached. */
const char *attached_by(const struct pt_site_report *report);

const char *calibration_subject(enum pt_mechanism subject);
