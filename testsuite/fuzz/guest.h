// SPDX-License-Identifier: GPL-2.0-only
#pragma once

#include "cli/machine.h"

/* The view of the guest that these options name, which stays open. Ends the process if there is none. */
struct machine *guest_open(char *const arguments[]);
