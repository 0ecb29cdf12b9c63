// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "loader/records.h"

/* Gives the module the path of --cgroup in its plain form, and notes what would leave a result by cgroup
 * empty. */
void cgroup_configure(struct record_reader *reader, const struct run_settings *settings,
                      struct pt_config *config);
/* After that. NULL without --cgroup, or if cgroups are not mounted. */
const char *cgroup_folder(struct arena *arena, const struct pt_config *config);
