// SPDX-License-Identifier: GPL-2.0-only
/* A second static function named names_twin, which is called twice. */
#include "names.h"

#include <linux/compiler.h>

NAMED_FUNCTION(twin, "names_twin");

void names_call_second(void)
{
    twin();
    twin();
}
