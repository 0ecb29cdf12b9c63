// SPDX-License-Identifier: GPL-2.0-only
#include "fuzz/guest.h"

#include <stdlib.h>

struct machine *guest_open(char *const arguments[])
{
    static struct options options;
    struct machine *machine = NULL;
    if (error_report(options_parse(FOR_PMTAP, arguments, &options) ?: machine_open(&options, &machine)))
        exit(1);
    return machine;
}
