// SPDX-License-Identifier: GPL-2.0-only
/* What QEMU boots: the kernel in its quickest form, and an initramfs with the agent and BusyBox. */
#pragma once

#include "target/target.h"

struct boot_files {
    const char *kernel, *initramfs; /* in the cache, or `image` itself; the paths change with the contents */
};

MUST_CHECK struct error *boot_files_get(struct arena *arena, struct target *target, const char *image,
                                        const char *data, struct boot_files *files);
