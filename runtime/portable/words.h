// SPDX-License-Identifier: GPL-2.0-only
/* A script's strings, eight bytes at a time. PT_TEXT says why that never reads too far. Little-endian only.
 */
#pragma once

#include "abi/types.h"

static inline pt_u64 pt_word_at(const char *text)
{
    pt_u64 word;
    __builtin_memcpy(&word, text, sizeof(word));
    return word;
}

/* 0 if the word has no NUL. Otherwise its lowest set bit is the top one of the first NUL. */
static inline pt_u64 pt_word_nul(pt_u64 word)
{
    return (word - 0x0101010101010101ULL) & ~word & 0x8080808080808080ULL;
}

/* The bytes up to that NUL. */
static inline pt_u64 pt_word_before(pt_u64 word, pt_u64 nul)
{
    return word & (nul ^ (nul - 1));
}

static inline bool pt_words_equal(const char *a, const char *b)
{
    for (pt_u64 at = 0;; at += sizeof(pt_u64)) {
        const pt_u64 word = pt_word_at(a + at), nul = pt_word_nul(word), other = pt_word_at(b + at);
        if (nul)
            return !pt_word_before(word ^ other, nul);
        if (word != other)
            return 0;
    }
}

/* Returns the length. It writes whole words, so up to 7 bytes after the NUL. */
static inline pt_u64 pt_words_copy(char *out, const char *text)
{
    for (pt_u64 at = 0;; at += sizeof(pt_u64)) {
        const pt_u64 word = pt_word_at(text + at), nul = pt_word_nul(word);
        __builtin_memcpy(out + at, &word, sizeof(word));
        if (nul)
            return at + (pt_u64)__builtin_ctzll(nul) / 8;
    }
}
