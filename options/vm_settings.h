// SPDX-License-Identifier: GPL-2.0-only
/* What the user asked of a guest. */
#pragma once

#include "base/vec.h"

#define VM_DEFAULT_GUEST "arm64-6.12"

enum {
    VM_DEFAULT_CPI = 2,
    VM_DEFAULT_TIMEOUT = 60,
};

struct vm_settings {
    const char *guest; /* NULL without --vm; "" when it names no guest */
    const char *model; /* NULL for the default */
    unsigned cpus;
    unsigned cpi;     /* 0 for the default */
    unsigned timeout; /* host seconds */
    string_vec files, modules;
};
