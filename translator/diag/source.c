// SPDX-License-Identifier: GPL-2.0-only
#include "diag/source.h"

#include <string.h>

struct source *source_new(struct arena *arena, const char *name, const char *text, size_t length)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const size_t mark_length = sizeof(byte_order_mark) - 1;
    if (length >= mark_length && memcmp(text, byte_order_mark, mark_length) == 0) {
        text += mark_length;
        length -= mark_length;
    }

    struct source *source = ARENA_NEW(arena, struct source);
    source->name = arena_strdup(arena, name);
    char *copy = memcpy(arena_alloc(arena, length + 1), text, length);
    /* A carriage return alone ends a line too, or a comment would swallow the rest of such a file. */
    for (char *at = copy; (at = memchr(at, '\r', (size_t)(copy + length - at))); at++)
        *at = at[1] == '\n' ? '\r' : '\n';
    source->text = text = copy;
    source->length = length;
    source->is_ascii = true;
    for (size_t i = 0; i < length; i++)
        source->is_ascii &= (unsigned char)text[i] < 0x80;
    VEC_PUSH_IN(arena, &source->line_starts, 0);
    for (const char *at = text; (at = memchr(at, '\n', (size_t)(text + length - at))); at++)
        VEC_PUSH_IN(arena, &source->line_starts, (uint32_t)(at + 1 - text));
    return source;
}

struct span span_join(struct span first, struct span last)
{
    if (first.source == last.source && last.offset >= first.offset)
        first.length = last.offset + last.length - first.offset;
    return first;
}

static size_t line_index(struct span span)
{
    size_t low = 0, high = span.source->line_starts.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (span.source->line_starts.items[middle] <= span.offset)
            low = middle;
        else
            high = middle;
    }
    return low;
}

struct position span_position(struct span span)
{
    size_t index = line_index(span);
    struct position position = {.line = (unsigned)index + 1, .column = 1};
    if (span.source->is_ascii) {
        position.column += span.offset - span.source->line_starts.items[index];
        return position;
    }
    for (size_t at = span.source->line_starts.items[index]; at < span.offset; position.column++) {
        size_t length = utf8_sequence_length(span.source->text + at, span.source->length - at);
        at += length ? length : 1;
    }
    return position;
}

struct span span_line(struct span span)
{
    const struct source *source = span.source;
    size_t index = line_index(span);
    size_t start = source->line_starts.items[index];
    size_t end =
        index + 1 < source->line_starts.count ? source->line_starts.items[index + 1] - 1 : source->length;
    if (end > start && source->text[end - 1] == '\r')
        end--;
    return (struct span){source, (uint32_t)start, (uint32_t)(end - start)};
}

bool span_is_trusted(struct span span)
{
    return span.source && span.source->is_trusted;
}

bool span_is_shipped(struct span span)
{
    return span.source && span.source->is_shipped;
}

bool span_in_library(struct span span)
{
    return span.source && span.source->is_library;
}

size_t utf8_sequence_length(const char *text, size_t available)
{
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4)
        return 0;
    size_t length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    if (length > available)
        return 0;
    for (size_t i = 1; i < length; i++)
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
    bool overlong = (bytes[0] == 0xe0 && bytes[1] < 0xa0) || (bytes[0] == 0xf0 && bytes[1] < 0x90);
    return overlong ? 0 : length;
}
