// SPDX-License-Identifier: GPL-2.0-only
/* Tells the module which CPUs its calibration should leave alone, and which can stand in for them. */
#pragma once

#include "abi/wire.h"
#include "loader/core_kinds.h"

/* `config` has its target. `cgroup` is the folder of the selected one, or NULL. */
void cpu_traits_configure(const struct core_kinds *kinds, const char *cgroup, struct pt_config *config);
