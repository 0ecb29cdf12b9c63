// SPDX-License-Identifier: GPL-2.0-only
/* The module whose functions `pmtap selftest` measures, in the running kernel. A guest loads it by itself. */
#pragma once

#include "cli/machine.h"

struct selftest_module {
    int lock; /* starts as -1 */
    bool is_loaded;
};

/* Builds it from the sources in `folder`, and signs it if the machine's modules are. */
MUST_CHECK struct error *selftest_module_load(struct selftest_module *module, struct machine *machine,
                                              const char *folder);
/* Even after a failure. */
MUST_CHECK struct error *selftest_module_unload(struct selftest_module *module);
