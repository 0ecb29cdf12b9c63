// SPDX-License-Identifier: GPL-2.0-only
/* 128-bit FNV-1a, for cache keys and hash tables. It does not resist an adversary. */
#pragma once

#include <stddef.h>

struct digest {
    unsigned __int128 state;
};

struct digest_text {
    char hex[33];
};

struct digest digest_start(void);
void digest_add(struct digest *digest, const void *data, size_t size);
/* Eight times as fast, for the contents of files. */
void digest_add_bulk(struct digest *digest, const void *data, size_t size);
/* Adds the terminator too, so that ("ab", "c") and ("a", "bc") differ. */
void digest_add_string(struct digest *digest, const char *text);
struct digest_text digest_text(const struct digest *digest);
