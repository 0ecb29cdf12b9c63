// SPDX-License-Identifier: GPL-2.0-only
/* What every unit test includes. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* A number below `limit`, from a seeded generator, so that a failure repeats. */
static inline uint64_t random_below(uint64_t *seed, uint64_t limit)
{
    *seed = *seed * 6364136223846793005ULL + 1442695040888963407ULL;
    return (uint64_t)((unsigned __int128)(*seed ^ *seed >> 29) * limit >> 64);
}
