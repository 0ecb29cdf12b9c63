// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "base/vec.h"

#include <stdint.h>

typedef VEC(uint32_t) cpu_vec;

/* The CPUs in a file of sysfs that reads like "0-3,8". None if it cannot be read. */
cpu_vec cpu_list_read(struct arena *arena, const char *path);
