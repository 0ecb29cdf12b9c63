// SPDX-License-Identifier: GPL-2.0-only
#include "options/stap_options.h"

#include "base/vec.h"

#include <string.h>

static const struct {
    const char *names[6], *reason;
} options[] = {
    {{"--runtime", "--bpf", "--dyninst"}, "a script always runs as a kernel module"},
    {{"--remote", "--use-server", "--list-servers"},
     "build with -r and -m, and run the module with pmtap-run"},
    {{"--privilege", "--unprivileged"}, "only root can run a script"},
    {{"-F"}, "there is no flight recorder; run it in the background, with -o and -S"},
    {{"-b"}, "the output of all CPUs is always merged"},
    {{"--monitor"}, "-t prints the handlers' times at the end"},
    {{"--check-version"}, "pmtap does not know what each release of SystemTap changed"},
    {{"--download-debuginfo"}, "the servers of DEBUGINFOD_URLS are asked when DWARF is needed"},
    {{"--vp"}, "-v applies to every pass"},
};

const char *stap_option_reason(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(options); i++)
        for (const char *const *each = options[i].names; *each; each++)
            if (strcmp(*each, name) == 0)
                return options[i].reason;
    return NULL;
}
