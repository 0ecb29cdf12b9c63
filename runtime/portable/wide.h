// SPDX-License-Identifier: GPL-2.0-only
/* Unsigned integers of several words, low word first. The kernel has no 128-bit division. */
#pragma once

#include "abi/types.h"

#define PT_WIDE_WORDS 4

struct pt_wide {
    pt_u64 words[PT_WIDE_WORDS];
};

/* These wrap. */
struct pt_wide pt_wide_multiply(struct pt_wide a, struct pt_wide b);
struct pt_wide pt_wide_subtract(struct pt_wide a, struct pt_wide b);
/* Rounds down. `divisor` is not 0. */
struct pt_wide pt_wide_divide(struct pt_wide dividend, pt_u64 divisor);

static inline void pt_add_square(pt_u64 sum[3], pt_u64 value)
{
    unsigned __int128 square = (unsigned __int128)value * value;
    unsigned __int128 low = ((unsigned __int128)sum[1] << 64 | sum[0]) + square;
    sum[0] = (pt_u64)low;
    sum[1] = (pt_u64)(low >> 64);
    if (pt_unlikely(low < square))
        sum[2]++;
}

/* count * squares - sum * sum, exactly: the variance of a sample times count * (count - 1). */
struct pt_wide pt_scaled_variance(pt_u64 count, struct pt_wide sum, const pt_u64 squares[3]);
