// SPDX-License-Identifier: GPL-2.0-only
#include "results/format.h"

#include <string.h>

#define WRITERS(format) #format, write_##format, write_samples_##format, write_stall_##format

static const struct format formats[] = {
    {WRITERS(table), .shares_output = true, .repeats = true},
    {WRITERS(json), .repeats = true},
    {WRITERS(csv), .repeats = false},
    {WRITERS(folded), .repeats = false},
    {WRITERS(html), .repeats = false},
    {"trace", write_trace, .shows_calls = true},
};

const struct format *format_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (!name || strcmp(formats[i].name, name) == 0)
            return &formats[i];
    return NULL;
}

const struct format *format_next(const struct format *previous)
{
    const struct format *next = previous ? previous + 1 : formats;
    return next < formats + COUNT_OF(formats) ? next : NULL;
}
