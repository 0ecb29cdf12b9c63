// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "base/error.h"

/* Lets a configured module measure what a uprobe costs, if it needs to. */
MUST_CHECK struct error *user_specimens_run(int device);
