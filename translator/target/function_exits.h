// SPDX-License-Identifier: GPL-2.0-only
/* The instructions by which a call may leave a program's function. */
#pragma once

#include "base/vec.h"

#include <stdbool.h>
#include <stdint.h>

struct function_exit {
    uint64_t address;
    uint64_t target; /* of a direct jump; otherwise 0 */
};

struct function_exits {
    const char *symbol;
    uint64_t address, size; /* the size may be 0, for unknown */
    VEC(struct function_exit) found;
    bool are_unknown; /* its code could not all be read, and none is given */
};
