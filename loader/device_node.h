// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "base/error.h"

/* Opens the device of a module that has just been loaded, whether or not /dev shows it. */
MUST_CHECK struct error *device_node_open(const char *name, int *device);
