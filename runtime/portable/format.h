// SPDX-License-Identifier: GPL-2.0-only
/* The language's printf. The translator checks formats with it, and the module and pmtap-run print with it.
 */
#pragma once

#include "abi/text.h"

/* A width or a number's precision must be less. No string is as long, so a string's precision may be cut to
 * it. */
#define PT_MAX_FIELD 16384
#define PT_FIELD_ABSENT (-1)
#define PT_FIELD_STAR (-2)

struct pt_conversion {
    char letter; /* one of "bcdimMopsuxX%", or 0 where the conversion is malformed */
    bool left, zero, plus, space, alternate;
    pt_s32 width, precision; /* or PT_FIELD_* */
};

/* `text` is just past a '%'. Returns the end of the conversion. */
const char *pt_parse_conversion(const char *text, struct pt_conversion *conversion);

/* Takes text up to `size` bytes. `length` counts what was offered, so more than `size` means that it was cut.
 */
struct pt_sink {
    char *bytes;
    pt_u64 size, length;
};

/* A sink over a string result, and its ending. */
struct pt_sink pt_sink_open(const struct pt_context *c, char *out);
void pt_sink_close(struct pt_context *c, pt_u32 where, const struct pt_sink *sink);
void pt_sink_write(struct pt_sink *sink, const char *bytes, pt_u64 count);
void pt_sink_fill(struct pt_sink *sink, char byte, pt_s64 count);

/* False if the arguments do not fit the format. */
bool pt_format(struct pt_sink *sink, const char *format, const struct pt_argument *arguments, pt_u32 count);
/* `buckets` may be null, for an empty histogram. */
void pt_format_histogram(struct pt_sink *sink, const struct pt_stat_shape *shape, const pt_u64 *buckets);
