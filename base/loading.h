// SPDX-License-Identifier: GPL-2.0-only
/*
 * Whether a kernel will accept a module and fire its probes. `root` is put before "/proc" and "/sys".
 * Each error names the obstacle, and its hint says what to do.
 */
#pragma once

#include "base/error.h"

#include <stdbool.h>

struct loader {
    bool privileged; /* has CAP_SYS_MODULE */
    bool signs;      /* the module is signed */
};

/* The first obstacle of those below. */
MUST_CHECK struct error *loading_check(const char *root, const struct loader *loader);

MUST_CHECK struct error *loading_check_modules(const char *root);
MUST_CHECK struct error *loading_check_unsigned(const char *root);
MUST_CHECK struct error *loading_check_privilege(bool privileged);
MUST_CHECK struct error *loading_check_kprobes(const char *root);

/* Why the kernel takes only signed modules, to follow "because"; NULL if it takes any. */
const char *loading_signature_cause(const char *root);
bool process_may_load_modules(void);

/* It is in the environment of everything that runs in a guest, so pmtap-run knows however it was started. */
#define GUEST_VARIABLE "PMTAP_IN_GUEST"
