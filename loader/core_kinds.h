// SPDX-License-Identifier: GPL-2.0-only
/* The kinds of core that a machine mixes, such as Intel's P and E cores. Each has a PMU of its own. */
#pragma once

#include "base/vec.h"

#include <stdint.h>

/* Kinds are numbered from 1. A machine with only one kind has none here, as a zeroed struct does. */
struct core_kinds {
    string_vec names; /* of their PMUs */
    VEC(uint32_t) of_cpus;
};

/* `folder` holds the PMUs, as in sysfs. */
struct core_kinds core_kinds_read(struct arena *arena, const char *folder);
/* 0 if it is of none. */
uint32_t core_kind_of(const struct core_kinds *kinds, uint32_t cpu);
