// SPDX-License-Identifier: GPL-2.0-only
/* What each distribution calls the packages that pmtap may need. */
#pragma once

#include "base/arena.h"

enum package {
    PACKAGE_KERNEL,
    PACKAGE_HEADERS,     /* of a release */
    PACKAGE_DEBUG_FILES, /* of a release */
    PACKAGE_GCC,         /* of a major version */
    PACKAGE_CLANG,       /* of a major version */
    PACKAGE_QEMU,
    PACKAGE_BUILD_TOOLS, /* given Debian's names */
    PACKAGE_COUNT
};

/* The command that installs it on the system under `root`. `detail` is the release or version, if it has one.
 */
const char *package_command(struct arena *arena, const char *root, enum package package, const char *detail);
