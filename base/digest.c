// SPDX-License-Identifier: GPL-2.0-only
#include "base/digest.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

struct digest digest_start(void)
{
    return (struct digest){(unsigned __int128)0x6c62272e07bb0142ULL << 64 | 0x62b821756295c58dULL};
}

void digest_add(struct digest *digest, const void *data, size_t size)
{
    const unsigned __int128 prime = (unsigned __int128)1 << 88 | 0x13b;
    const unsigned char *bytes = data;
    unsigned __int128 state = digest->state;
    for (size_t i = 0; i < size; i++)
        state = (state ^ bytes[i]) * prime;
    digest->state = state;
}

/* A product carries a change only upwards, so each step also swaps the halves. */
void digest_add_bulk(struct digest *digest, const void *data, size_t size)
{
    const unsigned __int128 odd = (unsigned __int128)0x2360ed051fc65da4ULL << 64 | 0x4385df649fccf645ULL;
    const char *bytes = data;
    unsigned __int128 state = digest->state;
    for (uint64_t word; size >= sizeof(word); bytes += sizeof(word), size -= sizeof(word)) {
        memcpy(&word, bytes, sizeof(word));
        state = (state ^ word) * odd;
        state = state << 64 | state >> 64;
    }
    digest->state = state;
    digest_add(digest, bytes, size);
}

void digest_add_string(struct digest *digest, const char *text)
{
    digest_add(digest, text, strlen(text) + 1);
}

struct digest_text digest_text(const struct digest *digest)
{
    struct digest_text text;
    snprintf(text.hex, sizeof(text.hex), "%016" PRIx64 "%016" PRIx64, (uint64_t)(digest->state >> 64),
             (uint64_t)digest->state);
    return text;
}
