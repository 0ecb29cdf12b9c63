// SPDX-License-Identifier: GPL-2.0-only
#include "report/format.h"

#include <string.h>

static const struct format formats[] = {
    {"table", write_table, .shares_output = true, .repeats = true},
    {"json", write_json, .repeats = true},
    {"csv", .write = write_csv},
    {"folded", .write = write_folded},
    {"html", .write = write_html},
    {"trace", write_trace, .shows_calls = true},
};

const struct format *format_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (!name || strcmp(formats[i].name, name) == 0)
            return &formats[i];
    return NULL;
}
