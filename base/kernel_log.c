// SPDX-License-Identifier: GPL-2.0-only
#include "base/kernel_log.h"

#include "base/alloc.h"

#include <string.h>

static const char *const alarms[] = {
    "WARNING:",
    "BUG:",
    "kernel BUG",
    "Oops",
    "Internal error:",
    "detected stall",
    "blocked for more than",
    "UBSAN:",
    "Unpatched return thunk",
};

/* Notes on CPU flaws say "WARNING:" at boot, so only what follows the start of init is searched. */
const char *kernel_log_first_alarm(const char *log)
{
    const char *init = strstr(log, "Run /init as init process"), *first = NULL;
    for (size_t i = 0; i < COUNT_OF(alarms); i++) {
        const char *found = strstr(init ? init : log, alarms[i]);
        if (found && (!first || found < first))
            first = found;
    }
    while (first && first > log && first[-1] != '\n')
        first--;
    return first;
}
