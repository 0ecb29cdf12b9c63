// SPDX-License-Identifier: GPL-2.0-only
/* pmtap graph: stat, with measure_graph() in the place of measure(). */
#include "cli/commands.h"
#include "cli/stat_run.h"

#include <string.h>

int cmd_graph(const struct options *options)
{
    if (options->operands.count != 1)
        return usage_report(
            error_new("name one function as the root, as in: pmtap graph do_sys_openat2 -- ls"));
    if (strpbrk(options->operands.items[0], "*?["))
        return usage_report(
            error_new("the root of a graph is one function, and '%s' is a pattern (stat takes those)",
                      options->operands.items[0]));
    return stat_run(options, "<graph>", "measure_graph()");
}
