// SPDX-License-Identifier: GPL-2.0-only
#include "results/text.h"

#include <stdbool.h>
#include <stdint.h>

/* The length of the character at `text`, or 0 if it is not well-formed UTF-8. */
static size_t decode(const char *text, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    size_t length = bytes[0] < 0x80   ? 1
                    : bytes[0] < 0xc0 ? 0
                    : bytes[0] < 0xe0 ? 2
                    : bytes[0] < 0xf0 ? 3
                    : bytes[0] < 0xf8 ? 4
                                      : 0;
    *code = length > 1 ? bytes[0] & (0x7fU >> length) : bytes[0];
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3fU);
    }
    return *code < least[length] || *code > 0x10ffff || (*code >= 0xd800 && *code <= 0xdfff) ? 0 : length;
}

struct code_range {
    uint32_t first, last;
};

static bool in_ranges(uint32_t code, const struct code_range *ranges, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (code >= ranges[i].first && code <= ranges[i].last)
            return true;
    return false;
}

static const char *escape(struct arena *arena, const char *text, bool escapes_controls)
{
    /* The last two break lines or reorder the text around them. */
    static const struct code_range controls[] = {{0, 0x1f}, {0x7f, 0x9f}, {0x2028, 0x202e}, {0x2066, 0x2069}};
    AUTO_STRBUF struct strbuf out = {0};
    while (*text) {
        uint32_t code;
        size_t length = decode(text, &code);
        if (length && !(escapes_controls && in_ranges(code, controls, COUNT_OF(controls)))) {
            strbuf_append(&out, text, length);
            text += length;
        } else {
            strbuf_printf(&out, "\\x%02x", (unsigned char)*text++);
        }
    }
    return arena_strdup(arena, strbuf_text(&out));
}

const char *text_valid(struct arena *arena, const char *bytes)
{
    return escape(arena, bytes, false);
}

const char *text_printable(struct arena *arena, const char *bytes)
{
    return escape(arena, bytes, true);
}

/* Not wcwidth, which needs locale files that a static pmtap-run may not find. */
static size_t take_character(const char **text)
{
    static const struct code_range combining[] = {{0x300, 0x36f}, {0x200b, 0x200f}, {0xfe00, 0xfe0f}};
    static const struct code_range wide[] = {
        {0x1100, 0x115f}, {0x2e80, 0xa4cf},   {0xac00, 0xd7a3},   {0xf900, 0xfaff},
        {0xff00, 0xff60}, {0x1f300, 0x1faff}, {0x20000, 0x3fffd},
    };
    uint32_t code;
    *text += decode(*text, &code) ?: 1;
    return in_ranges(code, combining, COUNT_OF(combining)) ? 0
           : in_ranges(code, wide, COUNT_OF(wide))         ? 2
                                                           : 1;
}

size_t text_width(const char *text)
{
    size_t width = 0;
    while (*text)
        width += take_character(&text);
    return width;
}

const char *text_fit(struct arena *arena, const char *text, size_t width)
{
    if (text_width(text) <= width)
        return text;
    const char *end = text;
    for (size_t used = 0;;) {
        const char *next = end;
        used += take_character(&next);
        if (used >= width)
            return arena_printf(arena, "%.*s…", (int)(end - text), text);
        end = next;
    }
}

const char *text_fit_ends(struct arena *arena, const char *text, size_t width)
{
    if (text_width(text) <= width || width < 3)
        return text_fit(arena, text, width);
    const char *start = text_fit(arena, text, width / 3 + 1), *end = text;
    const size_t room = width - text_width(start);
    while ((*end & 0xc0) == 0x80 || text_width(end) > room)
        end++;
    return arena_printf(arena, "%s%s", start, end);
}
