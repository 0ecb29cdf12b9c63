// SPDX-License-Identifier: GPL-2.0-only
/* By RFC 1952 and RFC 1951. */
#include "base/gzip.h"

#include <stdint.h>

static uint32_t crc32_of(const char *bytes, size_t size)
{
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < size; i++) {
        crc ^= (unsigned char)bytes[i];
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    }
    return ~crc;
}

static void put_little_endian(struct strbuf *out, size_t value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        strbuf_putc(out, (char)(value >> 8 * i));
}

void gzip_store(const char *bytes, size_t size, struct strbuf *out)
{
    static const unsigned char header[] = {0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 3};
    strbuf_append(out, header, sizeof(header));
    size_t done = 0;
    do {
        const size_t length = size - done < UINT16_MAX ? size - done : UINT16_MAX;
        strbuf_putc(out, (char)(done + length == size));
        put_little_endian(out, length, 2);
        put_little_endian(out, ~length, 2);
        strbuf_append(out, bytes + done, length);
        done += length;
    } while (done < size);
    put_little_endian(out, crc32_of(bytes, size), 4);
    put_little_endian(out, size, 4);
}
