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
