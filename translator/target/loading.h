// SPDX-License-Identifier: GPL-2.0-only
/* Whether a kernel will accept a module, found out before one is built. */
#pragma once

#include "target/target.h"

struct loader {
    bool privileged; /* has CAP_SYS_MODULE */
    bool signs;      /* the module will be signed */
};

/* Names the first obstacle, and what to do about it. */
MUST_CHECK struct error *target_check_loading(struct target *target, const struct loader *loader);
bool process_may_load_modules(void);
