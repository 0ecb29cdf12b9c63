// SPDX-License-Identifier: GPL-2.0-only
/* The models of CPU that a guest can have. */
#pragma once

#include "base/arena.h"
#include "guests/guests.h"

/* The value of QEMU's -cpu for a model, or for the default if `name` is NULL. */
MUST_CHECK struct error *model_choose(struct arena *arena, const struct platform *platform, const char *name,
                                      const char **cpu);
