// SPDX-License-Identifier: GPL-2.0-only
/* What --slowest keeps of a call besides its cost. */
#pragma once

#include "abi/types.h"

/* A call's values: its argument registers, in the order of the calling convention, and then its result. */
#define PT_CALL_ARGUMENTS 8
#define PT_CALL_RESULT PT_CALL_ARGUMENTS
#define PT_CALL_VALUES (PT_CALL_ARGUMENTS + 1)

/* What a value points at, where that can be put into words. */
enum pt_pointee {
    PT_POINTS_AT_NOTHING,
    PT_POINTS_AT_STRING,
    PT_POINTS_AT_FILE,
    PT_POINTS_AT_PATH,
    PT_POINTS_AT_DENTRY,
    PT_POINTS_AT_FILENAME,
    PT_POINTS_AT_TASK,
};

/* A site has one for each value, in one number. */
#define PT_POINTEE_BITS 3

/* Then come a pt_u64 for each frame, the innermost first, and for each value a text that ends in a NUL. */
struct pt_call_details {
    pt_u64 values[PT_CALL_VALUES];
    pt_u32 site, frame_count;
};
