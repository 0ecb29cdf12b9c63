// SPDX-License-Identifier: GPL-2.0-only
/* Whether a kernel's build tree is here, and is of the build that runs. */
#pragma once

#include "target/target.h"

/* The hint names the package. */
MUST_CHECK struct error *headers_check_installed(const struct target *target);
/*
 * A kernel can be built anew under one release, and its structures can then differ. `is_certain` is false
 * when only the build's date differs, which a distribution that makes its headers apart may cause.
 */
MUST_CHECK struct error *headers_check_current(struct target *target, bool *is_certain);
