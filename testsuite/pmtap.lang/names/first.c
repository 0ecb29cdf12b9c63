// SPDX-License-Identifier: GPL-2.0-only
/* Functions named as a compiler names its copies. Writing to the parameter "go" calls each one. */
#include "names.h"

#include <linux/module.h>

int names_calls;

NAMED_FUNCTION(renamed, "names_renamed.isra.0");
NAMED_FUNCTION(split_part, "names_split.part.0");
NAMED_FUNCTION(split, "names_split", split_part());
NAMED_FUNCTION(lone_part, "names_lone.part.0");
NAMED_FUNCTION(twin, "names_twin");

static int go(const char *value, const struct kernel_param *parameter)
{
    renamed();
    split();
    lone_part();
    twin();
    names_call_second();
    return 0;
}

module_param_call(go, go, NULL, NULL, 0200);
MODULE_DESCRIPTION("Functions with awkward names, for pmtap's tests");
MODULE_LICENSE("GPL");
