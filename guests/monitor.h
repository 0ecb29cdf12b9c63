// SPDX-License-Identifier: GPL-2.0-only
/* QEMU's machine protocol, as far as saving a guest needs it. */
#pragma once

#include "base/error.h"

#include <stdbool.h>

/* Writes the whole state of the guest to a file, after which the guest stands still. For `by_name`, see
 * qemu.h. */
MUST_CHECK struct error *monitor_save_state(int monitor, const char *path, bool by_name);
