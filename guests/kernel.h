// SPDX-License-Identifier: GPL-2.0-only
/* The kernel that a guest boots: one of Debian's, or the user's own. */
#pragma once

#include "guests/vm.h"

/* Gives its target, still without a view, and the path of its image, in the target's arena. */
MUST_CHECK struct error *guest_kernel_open(const struct vm_request *request, struct target **target,
                                           const char **image);
