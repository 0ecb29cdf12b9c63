// SPDX-License-Identifier: GPL-2.0-only
/* What the kernel would let us probe, and we must not. */
#pragma once

/* Why the function is denied, worded to follow its name; NULL if it is not. `module` is NULL in vmlinux. */
const char *deny_reason(const char *module, const char *function);
