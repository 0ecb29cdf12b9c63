// SPDX-License-Identifier: GPL-2.0-only
#include "base/strbuf.h"

#include <stdlib.h>
#include <string.h>

static char *extend(struct strbuf *buffer, size_t size)
{
    size_t needed = buffer->length + size + 1;
    if (!buffer->data || needed > buffer->capacity) {
        buffer->capacity = needed < 32 ? 64 : needed * 2;
        buffer->data = xreallocarray(buffer->data, buffer->capacity, 1);
    }
    buffer->length += size;
    buffer->data[buffer->length] = '\0';
    return buffer->data + buffer->length - size;
}

void strbuf_append(struct strbuf *buffer, const void *data, size_t size)
{
    if (size)
        memcpy(extend(buffer, size), data, size);
}

void strbuf_puts(struct strbuf *buffer, const char *text)
{
    strbuf_append(buffer, text, strlen(text));
}

void strbuf_putc(struct strbuf *buffer, char byte)
{
    *extend(buffer, 1) = byte;
}

void strbuf_repeat(struct strbuf *buffer, char byte, size_t count)
{
    memset(extend(buffer, count), byte, count);
}

void strbuf_vprintf(struct strbuf *buffer, const char *format, va_list args)
{
    AUTO_FREE char *text = xvasprintf(format, args);
    strbuf_puts(buffer, text);
}

void strbuf_printf(struct strbuf *buffer, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    strbuf_vprintf(buffer, format, args);
    va_end(args);
}

void strbuf_truncate(struct strbuf *buffer, size_t length)
{
    if (length < buffer->length) {
        buffer->length = length;
        buffer->data[length] = '\0';
    }
}

void strbuf_drop_front(struct strbuf *buffer, size_t count)
{
    if (count) {
        buffer->length -= count;
        memmove(buffer->data, buffer->data + count, buffer->length + 1);
    }
}

const char *strbuf_text(const struct strbuf *buffer)
{
    return buffer->data ? buffer->data : "";
}

char *strbuf_take(struct strbuf *buffer)
{
    char *data = buffer->data ? buffer->data : xstrdup("");
    *buffer = (struct strbuf){0};
    return data;
}

void strbuf_free(struct strbuf *buffer)
{
    free(buffer->data);
    *buffer = (struct strbuf){0};
}
