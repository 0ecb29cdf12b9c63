// SPDX-License-Identifier: GPL-2.0-only
#include "results/format.h"

#include <string.h>

#define CALL_FORMAT(name, ...) {#name, .write = write_##name, __VA_ARGS__},
#define COST_FORMAT(name, ...) CALL_FORMAT(name, .write_samples = write_samples_##name, __VA_ARGS__)
#define FORMAT(name, ...) COST_FORMAT(name, .write_stall = write_stall_##name, __VA_ARGS__)

static const struct format formats[] = {
#include "results/format_table.h"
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

bool format_can_show(const struct format *format, enum result_kind kind)
{
    return kind == RESULT_PROFILE ||
           (kind == RESULT_SAMPLES ? !!format->write_samples : !!format->write_stall);
}

void format_write_names(struct strbuf *out, enum result_kind kind)
{
    const char *names[COUNT_OF(formats)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (format_can_show(&formats[i], kind))
            names[count++] = formats[i].name;
    for (size_t i = 0; i < count; i++)
        strbuf_printf(out, "%s%s", !i ? "" : i + 1 < count ? ", " : " or ", names[i]);
}
