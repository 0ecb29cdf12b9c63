// SPDX-License-Identifier: GPL-2.0-only
/* A quick hash. Its high bits are the good ones. */
#pragma once

#include "abi/types.h"

static inline pt_u64 pt_hash_number(pt_u64 hash, pt_u64 number)
{
    return ((hash << 23 | hash >> 41) ^ number) * 0x9e3779b97f4a7c15ULL;
}

static inline pt_u64 pt_hash_string(pt_u64 hash, const char *text)
{
    for (; *text; text++)
        hash = (hash ^ (pt_u8)*text) * 0x100000001b3ULL;
    return pt_hash_number(hash, 1);
}

/* The least power of two that is at least `count`. */
static inline pt_u32 pt_power_of_two(pt_u32 count)
{
    return count < 2 ? 1 : 1U << (32 - __builtin_clz(count - 1));
}
