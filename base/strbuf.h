// SPDX-License-Identifier: GPL-2.0-only
/* A growing run of bytes, always followed by a NUL. A zeroed buffer is empty. */
#pragma once

#include "base/alloc.h"

struct strbuf {
    char *data;
    size_t length, capacity;
};

#define AUTO_STRBUF CLEANUP(strbuf_free)

void strbuf_append(struct strbuf *buffer, const void *data, size_t size);
void strbuf_puts(struct strbuf *buffer, const char *text);
void strbuf_putc(struct strbuf *buffer, char byte);
void strbuf_repeat(struct strbuf *buffer, char byte, size_t count);
void strbuf_printf(struct strbuf *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void strbuf_vprintf(struct strbuf *buffer, const char *format, va_list args) PRINTF_LIKE(2, 0);
void strbuf_truncate(struct strbuf *buffer, size_t length);
void strbuf_drop_front(struct strbuf *buffer, size_t count);
/* Never NULL. */
const char *strbuf_text(const struct strbuf *buffer);
/* Hands the bytes to the caller, who frees them, and leaves the buffer empty. */
char *strbuf_take(struct strbuf *buffer);
void strbuf_free(struct strbuf *buffer);
