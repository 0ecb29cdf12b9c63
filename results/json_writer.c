// SPDX-License-Identifier: GPL-2.0-only
#include "results/json_writer.h"

#include "results/text.h"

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
    if (out->length && !strchr("{[\n", out->data[out->length - 1]))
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
    if (!text) {
        json_null(out, name);
        return;
    }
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

void json_fields(struct strbuf *out, const void *object, const struct field *fields)
{
    for (const struct field *field = fields; field->name; field++) {
        if (field->is_real)
            json_real(out, field->name, field_real(object, field));
        else if (field_is_known(object, field))
            json_count(out, field->name, field_count(object, field));
    }
}

void json_strings(struct strbuf *out, const char *name, const string_vec *strings)
{
    json_open(out, name, '[');
    VEC_EACH(string, strings)
        json_string(out, NULL, *string);
    json_close(out, ']');
}

void json_counts(struct strbuf *out, const char *name, const uint64_t *counts, size_t length,
                 uint64_t missing)
{
    json_open(out, name, '[');
    for (size_t i = 0; i < length; i++) {
        if (missing >> i & 1)
            json_null(out, NULL);
        else
            json_count(out, NULL, counts[i]);
    }
    json_close(out, ']');
}
