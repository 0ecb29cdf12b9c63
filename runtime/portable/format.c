// SPDX-License-Identifier: GPL-2.0-only
#include "portable/format.h"

#include "portable/freestanding.h"

static pt_u64 room(const struct pt_sink *sink, pt_u64 wanted)
{
    pt_u64 free = sink->length < sink->size ? sink->size - sink->length : 0;
    return wanted < free ? wanted : free;
}

void pt_sink_write(struct pt_sink *sink, const char *bytes, pt_u64 count)
{
    pt_u64 fitting = room(sink, count);
    if (fitting && sink->bytes)
        memcpy(sink->bytes + sink->length, bytes, fitting);
    sink->length += count;
}

void pt_sink_fill(struct pt_sink *sink, char byte, pt_s64 count)
{
    if (count <= 0)
        return;
    pt_u64 fitting = room(sink, (pt_u64)count);
    if (fitting && sink->bytes)
        memset(sink->bytes + sink->length, byte, fitting);
    sink->length += (pt_u64)count;
}

static pt_s32 bounded(pt_u64 field)
{
    return field < PT_MAX_FIELD ? (pt_s32)field : PT_MAX_FIELD;
}

static const char *parse_field(const char *text, pt_s32 *field)
{
    if (*text == '*') {
        *field = PT_FIELD_STAR;
        return text + 1;
    }
    for (; *text >= '0' && *text <= '9'; text++)
        *field = bounded((*field < 0 ? 0 : (pt_u64)*field * 10) + (pt_u64)(*text - '0'));
    return text;
}

const char *pt_parse_conversion(const char *text, struct pt_conversion *conversion)
{
    *conversion = (struct pt_conversion){.width = PT_FIELD_ABSENT, .precision = PT_FIELD_ABSENT};
    for (; *text == '-' || *text == '0' || *text == '+' || *text == ' ' || *text == '#'; text++) {
        conversion->left |= *text == '-';
        conversion->zero |= *text == '0';
        conversion->plus |= *text == '+';
        conversion->space |= *text == ' ';
        conversion->alternate |= *text == '#';
    }
    text = parse_field(text, &conversion->width);
    if (*text == '.') {
        conversion->precision = 0;
        text = parse_field(text + 1, &conversion->precision);
    }
    /* Every number has 64 bits, so C's lengths mean nothing. */
    while (*text == 'l')
        text++;
    for (const char *letter = "bcdimMopsuxX%"; *letter; letter++)
        if (*text == *letter)
            conversion->letter = *letter;
    return *text ? text + 1 : text;
}

static void pad(struct pt_sink *sink, const struct pt_conversion *conversion, bool after, pt_s64 length)
{
    if (conversion->left == after)
        pt_sink_fill(sink, conversion->letter == 'b' ? '\0' : ' ', conversion->width - length);
}

static const char *number_prefix(const struct pt_conversion *conversion, pt_s64 value)
{
    switch (conversion->letter) {
    case 'd':
    case 'i':
        return value < 0 ? "-" : conversion->plus ? "+" : conversion->space ? " " : "";
    case 'p':
        return "0x";
    case 'x':
        return conversion->alternate ? "0x" : "";
    case 'X':
        return conversion->alternate ? "0X" : "";
    default:
        return "";
    }
}

static void put_number(struct pt_sink *sink, const struct pt_conversion *conversion, pt_s64 value)
{
    const char letter = conversion->letter;
    const char *symbols = letter == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
    const char *prefix = number_prefix(conversion, value);
    pt_u64 base = letter == 'o' ? 8 : letter == 'd' || letter == 'i' || letter == 'u' ? 10 : 16;
    pt_u64 magnitude = prefix[0] == '-' ? 0 - (pt_u64)value : (pt_u64)value;
    char digits[24];
    pt_s64 count = 0;

    do
        digits[(pt_s64)sizeof(digits) - ++count] = symbols[magnitude % base];
    while (magnitude /= base);

    pt_s64 prefix_length = pt_string_length(prefix);
    pt_s64 zeros = conversion->precision > count ? conversion->precision - count : 0;
    if (letter == 'o' && conversion->alternate && value && !zeros)
        zeros = 1;
    if (conversion->zero && !conversion->left && conversion->width > prefix_length + zeros + count)
        zeros = conversion->width - prefix_length - count;
    pad(sink, conversion, false, prefix_length + zeros + count);
    pt_sink_write(sink, prefix, (pt_u64)prefix_length);
    pt_sink_fill(sink, '0', zeros);
    pt_sink_write(sink, digits + sizeof(digits) - count, (pt_u64)count);
    pad(sink, conversion, true, prefix_length + zeros + count);
}

static void put_escaped(struct pt_sink *sink, pt_u8 byte)
{
    static const char named[] = "\aa\bb\ff\nn\rr\tt\vv''\\\\";
    for (const char *pair = named; *pair; pair += 2) {
        if (byte == (pt_u8)pair[0]) {
            pt_sink_write(sink, (const char[]){'\\', pair[1]}, 2);
            return;
        }
    }
    const char octal[] = {'\\', (char)('0' + (byte >> 6)), (char)('0' + (byte >> 3 & 7)),
                          (char)('0' + (byte & 7))};
    if (byte < ' ' || byte > '~')
        pt_sink_write(sink, octal, sizeof(octal));
    else
        pt_sink_fill(sink, (char)byte, 1);
}

static void put_unpadded(struct pt_sink *sink, const struct pt_conversion *conversion, const char *bytes,
                         pt_s64 count)
{
    static const char hex[] = "0123456789abcdef";
    bool escapes = conversion->alternate && (conversion->letter == 's' || conversion->letter == 'c');
    if (conversion->letter != 'M' && !escapes) {
        pt_sink_write(sink, bytes, (pt_u64)count);
        return;
    }
    for (pt_s64 i = 0; i < count; i++) {
        pt_u8 byte = (pt_u8)bytes[i];
        if (conversion->letter == 'M')
            pt_sink_write(sink, (const char[]){hex[byte >> 4], hex[byte & 15]}, 2);
        else
            put_escaped(sink, byte);
    }
}

static void put_bytes(struct pt_sink *sink, const struct pt_conversion *conversion, const char *bytes,
                      pt_s64 count)
{
    struct pt_sink trial = {.size = 0};
    put_unpadded(&trial, conversion, bytes, count);
    pad(sink, conversion, false, (pt_s64)trial.length);
    put_unpadded(sink, conversion, bytes, count);
    pad(sink, conversion, true, (pt_s64)trial.length);
}

/* The precision, or else the width, is the number of bytes. */
static pt_s64 binary_size(const struct pt_conversion *conversion)
{
    pt_s32 size = conversion->precision >= 0 ? conversion->precision : conversion->width;
    return size == 1 || size == 2 || size == 4 ? size : 8;
}

static bool put_argument(struct pt_sink *sink, const struct pt_conversion *conversion,
                         const struct pt_argument *argument)
{
    const char letter = conversion->letter;
    if ((letter == 's' || letter == 'm' || letter == 'M') != (argument->bytes != NULL))
        return false;
    if (argument->bytes) {
        pt_s64 count = argument->number < 0 ? pt_string_length(argument->bytes) : argument->number;
        if (conversion->precision >= 0 && conversion->precision < count)
            count = conversion->precision;
        put_bytes(sink, conversion, argument->bytes, count);
    } else if (letter == 'c' || letter == 'b') {
        /* Every architecture here is little-endian. */
        put_bytes(sink, conversion, (const char *)&argument->number,
                  letter == 'c' ? 1 : binary_size(conversion));
    } else {
        put_number(sink, conversion, argument->number);
    }
    return true;
}

/* Fills in the `*` fields from the first arguments. */
static void take_stars(struct pt_conversion *conversion, const struct pt_argument *arguments)
{
    if (conversion->width == PT_FIELD_STAR) {
        pt_s64 width = arguments++->number;
        conversion->left |= width < 0;
        conversion->width = bounded(width < 0 ? 0 - (pt_u64)width : (pt_u64)width);
    }
    if (conversion->precision == PT_FIELD_STAR)
        conversion->precision = arguments->number < 0 ? PT_FIELD_ABSENT : bounded((pt_u64)arguments->number);
}

bool pt_format(struct pt_sink *sink, const char *format, const struct pt_argument *arguments, pt_u32 count)
{
    pt_u32 used = 0;
    for (;;) {
        const char *literal = format;
        while (*format && *format != '%')
            format++;
        pt_sink_write(sink, literal, (pt_u64)(format - literal));
        if (!*format)
            return used == count;

        struct pt_conversion conversion;
        format = pt_parse_conversion(format + 1, &conversion);
        if (conversion.letter == '%') {
            pt_sink_fill(sink, '%', 1);
            continue;
        }
        pt_u32 stars = (conversion.width == PT_FIELD_STAR) + (conversion.precision == PT_FIELD_STAR);
        if (!conversion.letter || count - used <= stars)
            return false;
        take_stars(&conversion, arguments + used);
        used += stars;
        if (!put_argument(sink, &conversion, &arguments[used++]))
            return false;
    }
}
