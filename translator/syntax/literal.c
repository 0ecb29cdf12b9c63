// SPDX-License-Identifier: GPL-2.0-only
#include "syntax/token.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static unsigned digit_value(char digit)
{
    if (!isxdigit((unsigned char)digit))
        return 16;
    return (unsigned)(digit <= '9' ? digit - '0' : tolower((unsigned char)digit) - 'a' + 10);
}

static const char *decode_digits(const char *at, const char *end, unsigned base, char *byte)
{
    unsigned value = 0;
    for (int left = base == 8 ? 3 : 2; left && at < end && digit_value(*at) < base; left--)
        value = value * base + digit_value(*at++);
    *byte = (char)value;
    return at;
}

/* `at` is at the "u" or "U". Returns NULL unless all the digits follow, and name a character. */
static const char *decode_character(const char *at, const char *end, char **out)
{
    uint32_t code = 0;
    for (int left = *at++ == 'u' ? 4 : 8; left; left--) {
        if (at == end || digit_value(*at) == 16)
            return NULL;
        code = code * 16 + digit_value(*at++);
    }
    if (code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
        return NULL;
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *(*out)++ = (char)(leads[following] | code >> 6 * following);
    while (following--)
        *(*out)++ = (char)(0x80 | (code >> 6 * following & 0x3f));
    return at;
}

/* `at` is just after the backslash. Returns where the escape ends. */
static const char *decode_escape(const char *at, const char *end, char **out)
{
    static const char letters[] = "abefnrtv\\\"'%", bytes[] = "\a\b\033\f\n\r\t\v\\\"'%";
    const char *letter = strchr(letters, *at);
    if (letter) {
        *(*out)++ = bytes[letter - letters];
        return at + 1;
    }
    if (digit_value(*at) < 8)
        return decode_digits(at, end, 8, (*out)++);
    if (*at == 'x' && at + 1 < end && digit_value(at[1]) < 16)
        return decode_digits(at + 1, end, 16, (*out)++);
    const char *after = *at == 'u' || *at == 'U' ? decode_character(at, end, out) : NULL;
    if (after)
        return after;
    if (*at == '\n')
        return at + 1;
    if (*at == '\r' && at + 1 < end && at[1] == '\n')
        return at + 2;
    /* Any other backslash stays, so that "\." means in a regular expression what it seems to. */
    *(*out)++ = '\\';
    return at;
}

const char *literal_string(struct arena *arena, const char *text, size_t length)
{
    char *value = arena_alloc(arena, length + 1), *out = value;
    for (const char *at = text, *end = text + length; at < end;) {
        if (*at == '\\')
            at = decode_escape(at + 1, end, &out);
        else
            *out++ = *at++;
    }
    return value;
}
