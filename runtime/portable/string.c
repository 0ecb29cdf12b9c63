// SPDX-License-Identifier: GPL-2.0-only
#include "portable/format.h"
#include "portable/freestanding.h"
#include "portable/wide.h"

pt_s64 pt_string_length(const char *text)
{
    pt_s64 length = 0;
    while (text[length])
        length++;
    return length;
}

pt_s64 pt_string_compare(const char *a, const char *b)
{
    for (; *a && *a == *b; a++)
        b++;
    return (pt_u8)*a - (pt_u8)*b;
}

void pt_string_note_cut(struct pt_context *c, pt_u32 where)
{
    if (!c->strings_cut++)
        c->first_cut = where;
}

/* Returns the new length. */
static pt_u32 append(struct pt_context *c, pt_u32 where, char *out, pt_u32 length, const char *text)
{
    const pt_u32 longest = c->string_size - 1;
    while (*text && length < longest)
        out[length++] = *text++;
    if (*text)
        pt_string_note_cut(c, where);
    out[length] = '\0';
    return length;
}

void pt_string_copy(struct pt_context *c, pt_u32 where, char *out, const char *text)
{
    append(c, where, out, 0, text);
}

void pt_string_concat(struct pt_context *c, pt_u32 where, char *out, const char *a, const char *b)
{
    append(c, where, out, append(c, where, out, 0, a), b);
}

void pt_substr(char *out, const char *text, pt_s64 start, pt_s64 length)
{
    if (start >= 0 && start < pt_string_length(text))
        for (text += start; length > 0 && *text; length--)
            *out++ = *text++;
    *out = '\0';
}

pt_s64 pt_string_find(const char *text, const char *part)
{
    for (const char *at = text;; at++) {
        pt_u32 matched = 0;
        while (part[matched] && part[matched] == at[matched])
            matched++;
        if (!part[matched] || !at[matched])
            return part[matched] ? -1 : at - text;
    }
}

pt_s64 pt_isinstr(const char *text, const char *part)
{
    return pt_string_find(text, part) >= 0;
}

pt_s64 pt_stringat(struct pt_context *c, pt_u32 where, const char *text, pt_s64 index)
{
    if (index >= 0 && index < pt_string_length(text))
        return (pt_u8)text[index];
    pt_fail_number(c, where, "the string has no character at index %d", index);
    return 0;
}

static pt_s64 digit_value(char digit)
{
    if (digit >= '0' && digit <= '9')
        return digit - '0';
    digit |= 'a' - 'A';
    return digit >= 'a' && digit <= 'z' ? digit - 'a' + 10 : PT_S64_MAX;
}

pt_s64 pt_strtol(const char *text, pt_s64 base)
{
    bool negative = *text == '-';
    text += negative;
    bool hex_prefix = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
    if (base == 0)
        base = hex_prefix ? 16 : text[0] == '0' ? 8 : 10;
    if (base == 16 && hex_prefix)
        text += 2;
    pt_u64 value = 0;
    for (; digit_value(*text) < base; text++)
        value = value * (pt_u64)base + (pt_u64)digit_value(*text);
    return (pt_s64)(negative ? 0 - value : value);
}

struct pt_sink pt_sink_open(const struct pt_context *c, char *out)
{
    return (struct pt_sink){.bytes = out, .size = c->string_size - 1};
}

void pt_sink_close(struct pt_context *c, pt_u32 where, const struct pt_sink *sink)
{
    if (sink->length > sink->size)
        pt_string_note_cut(c, where);
    sink->bytes[sink->length < sink->size ? sink->length : sink->size] = '\0';
}

void pt_sprintf(struct pt_context *c, pt_u32 where, char *out, const char *format,
                const struct pt_argument *arguments, pt_u32 count)
{
    struct pt_sink sink = pt_sink_open(c, out);
    pt_format(&sink, format, arguments, count);
    pt_sink_close(c, where, &sink);
}

void pt_sprint_histogram(struct pt_context *c, pt_u32 where, char *out, const struct pt_stat *stat,
                         const struct pt_stat_shape *shape)
{
    struct pt_sink sink = pt_sink_open(c, out);
    pt_format_histogram(&sink, shape, stat ? stat->buckets : NULL);
    pt_sink_close(c, where, &sink);
}

void pt_ratio(struct pt_context *c, pt_u32 where, char *out, pt_s64 dividend, pt_s64 divisor)
{
    if (divisor == 0) {
        pt_string_copy(c, where, out, "-");
        return;
    }
    pt_u64 over = dividend < 0 ? 0 - (pt_u64)dividend : (pt_u64)dividend;
    pt_u64 under = divisor < 0 ? 0 - (pt_u64)divisor : (pt_u64)divisor;
    struct pt_wide scaled = pt_wide_multiply((struct pt_wide){{over % under}}, (struct pt_wide){{200}});
    /* Halves round away from zero. */
    pt_u64 hundredths = (pt_wide_divide(scaled, under).words[0] + 1) / 2;
    pt_u64 whole = over / under + hundredths / 100;
    bool negative = (dividend < 0) != (divisor < 0) && (whole || hundredths);
    const struct pt_argument parts[] = {PT_NUMBER_ARGUMENT((pt_s64)whole),
                                        PT_NUMBER_ARGUMENT((pt_s64)(hundredths % 100))};
    pt_sprintf(c, where, out, negative ? "-%u.%02u" : "%u.%02u", parts, 2);
}
