// SPDX-License-Identifier: GPL-2.0-only
/* Folded stacks, for flame-graph tools: `caller;callee WEIGHT`, by the first event's self cost. */
#include "report/format.h"
#include "report/text.h"

#include <inttypes.h>

static void put_frame(const struct profile_row *row, struct strbuf *out)
{
    AUTO_ARENA struct arena arena = {0};
    for (const char *text = text_printable(&arena, row_label(&arena, row)); *text; text++) {
        if (*text == ';')
            strbuf_puts(out, "\\x3b");
        else
            strbuf_putc(out, *text);
    }
}

static void put_path(const struct profile *profile, const struct call_path *path, struct strbuf *out)
{
    AUTO_VEC VEC(uint64_t) rows = {0};
    const struct call_path *outermost = path;
    for (; outermost->caller >= 0; outermost = &profile->paths.items[outermost->caller])
        VEC_PUSH(&rows, outermost->row);
    VEC_PUSH(&rows, outermost->row);
    if (outermost->caller == CALLER_UNKNOWN)
        strbuf_puts(out, "[callers not kept];");
    while (rows.count) {
        put_frame(&profile->rows.items[rows.items[--rows.count]], out);
        strbuf_putc(out, rows.count ? ';' : ' ');
    }
    strbuf_printf(out, "%" PRIu64 "\n", path->self[0]);
}

void write_folded(const struct profile *profile, const struct view *view, struct strbuf *out)
{
    (void)view;
    VEC_EACH(path, &profile->paths)
        if (path->self[0])
            put_path(profile, path, out);
}
