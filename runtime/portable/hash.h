// SPDX-License-Identifier: GPL-2.0-only
/* A quick hash. Its high bits are the good ones. */
#pragma once

#include "portable/words.h"

static inline pt_u64 pt_hash_number(pt_u64 hash, pt_u64 number)
{
    return ((hash << 23 | hash >> 41) ^ number) * 0x9e3779b97f4a7c15ULL;
}

/* Of a script's string. */
static inline pt_u64 pt_hash_string(pt_u64 hash, const char *text)
{
    for (;; text += sizeof(pt_u64)) {
        const pt_u64 word = pt_word_at(text), nul = pt_word_nul(word);
        if (nul)
            return pt_hash_number(hash, pt_word_before(word, nul));
        hash = pt_hash_number(hash, word);
    }
}

/* The least power of two that is at least `count`. */
static inline pt_u32 pt_power_of_two(pt_u32 count)
{
    return count < 2 ? 1 : 1U << (32 - __builtin_clz(count - 1));
}
