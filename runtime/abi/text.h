// SPDX-License-Identifier: GPL-2.0-only
/*
 * Strings and formatting. `out` has c->string_size bytes. A result that does not fit is cut, and counted for
 * a warning. `out` may be the first string argument, and never a later one.
 */
#pragma once

#include "abi/stat.h"

/* A literal that is a script's value. Like a variable, it can then be read in whole words up to its NUL. */
#define PT_TEXT(literal) literal "\0\0\0\0\0\0\0"

/* A value for a format: a number, or bytes. */
struct pt_argument {
    const char *bytes;
    pt_s64 number; /* with bytes, how many; -1 when they end in a NUL */
};

// clang-format off
#define PT_NUMBER_ARGUMENT(value) {.number = (value)}
#define PT_STRING_ARGUMENT(text) {.bytes = (text), .number = -1}
// clang-format on

pt_s64 pt_string_compare(const char *a, const char *b);
pt_s64 pt_string_length(const char *text);
void pt_string_note_cut(struct pt_context *c, pt_u32 where);
void pt_string_copy(struct pt_context *c, pt_u32 where, char *out, const char *text);
void pt_string_concat(struct pt_context *c, pt_u32 where, char *out, const char *a, const char *b);

void pt_substr(char *out, const char *text, pt_s64 start, pt_s64 length);
/* The position of `part` in `text`, or -1. */
pt_s64 pt_string_find(const char *text, const char *part);
pt_s64 pt_isinstr(const char *text, const char *part);
pt_s64 pt_stringat(struct pt_context *c, pt_u32 where, const char *text, pt_s64 index);
pt_s64 pt_strtol(const char *text, pt_s64 base);
void pt_ratio(struct pt_context *c, pt_u32 where, char *out, pt_s64 dividend, pt_s64 divisor);

/*
 * `format` is as in printf, and the translator has checked it with portable/format.h. A `*` takes an argument
 * of its own; %m and %M take the bytes that pt_read_bytes fetched. `out` is none of the arguments.
 */
void pt_sprintf(struct pt_context *c, pt_u32 where, char *out, const char *format,
                const struct pt_argument *arguments, pt_u32 count);
void pt_sprint_histogram(struct pt_context *c, pt_u32 where, char *out, const struct pt_stat *stat,
                         const struct pt_stat_shape *shape);
