// SPDX-License-Identifier: GPL-2.0-only
#include "report/json_writer.h"

#include "report/text.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void put_quoted(struct strbuf *out, const char *bytes)
{
    AUTO_ARENA struct arena arena = {0};
    strbuf_putc(out, '"');
    const char *plain = "abcdefghijklmnopqrstuvwxyz0123456789_-";
    for (const char *text = bytes[strspn(bytes, plain)] ? text_valid(&arena, bytes) : bytes; *text; text++) {
        /* With '<' escaped, the document can stand inside an HTML script element. */
        if ((unsigned char)*text < ' ' || *text == 0x7f || *text == '<')
            strbuf_printf(out, "\\u%04x", (unsigned)*text);
        else if (*text == '\xc2' && (unsigned char)text[1] < 0xa0)
            strbuf_printf(out, "\\u%04x", (unsigned char)*++text);
        else if (*text == '"' || *text == '\\')
            strbuf_printf(out, "\\%c", *text);
        else
            strbuf_putc(out, *text);
    }
    strbuf_putc(out, '"');
}

static void start_value(struct strbuf *out, const char *name)
{
    if (out->length && !strchr("{[\n>", out->data[out->length - 1]))
        strbuf_puts(out, ", ");
    if (name) {
        put_quoted(out, name);
        strbuf_puts(out, ": ");
    }
}

void json_open(struct strbuf *out, const char *name, char bracket)
{
    start_value(out, name);
    strbuf_putc(out, bracket);
}

void json_close(struct strbuf *out, char bracket)
{
    strbuf_putc(out, bracket);
}

void json_string(struct strbuf *out, const char *name, const char *text)
{
    start_value(out, name);
    put_quoted(out, text);
}

void json_count(struct strbuf *out, const char *name, uint64_t count)
{
    start_value(out, name);
    strbuf_printf(out, "%" PRIu64, count);
}

void json_integer(struct strbuf *out, const char *name, int64_t integer)
{
    start_value(out, name);
    strbuf_printf(out, "%" PRId64, integer);
}

void json_real(struct strbuf *out, const char *name, double real)
{
    char text[32];
    if (!isfinite(real)) {
        json_null(out, name);
        return;
    }
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof(text), "%.*g", digits, real);
        if (strtod(text, NULL) == real)
            break;
    }
    start_value(out, name);
    strbuf_printf(out, "%s%s", text, strpbrk(text, ".e") ? "" : ".0");
}

void json_bool(struct strbuf *out, const char *name, bool truth)
{
    start_value(out, name);
    strbuf_puts(out, truth ? "true" : "false");
}

void json_null(struct strbuf *out, const char *name)
{
    start_value(out, name);
    strbuf_puts(out, "null");
}
