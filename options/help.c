// SPDX-License-Identifier: GPL-2.0-only
/* What --help and completion say of the options. The manual pages are made from --help. */
#include "options/rows.h"

static void print_row(FILE *stream, const struct option_row *row)
{
    AUTO_FREE char *form = row->kind == OPTION_OPTIONAL_TEXT
                               ? xasprintf("%s[=%s]", row->name, row->value_name)
                               : xasprintf("%s %s", row->name, row->value_name ?: "");
    AUTO_STRBUF struct strbuf help = {0};
    strbuf_puts(&help, row->help);
    if (row->write_help)
        row->write_help(&help);
    if (row->short_name)
        strbuf_printf(&help, " (also %s)", row->short_name);
    fprintf(stream, "  %-21s  %s\n", form, strbuf_text(&help));
}

void options_print_help(FILE *stream, unsigned scope)
{
    for (const struct option_row *row = NULL; (row = option_next(scope, row));)
        if (row->help)
            print_row(stream, row);
}

void options_list(struct arena *arena, unsigned scope, string_vec *names)
{
    for (const struct option_row *row = NULL; (row = option_next(scope, row));)
        if (row->help)
            VEC_PUSH_IN(arena, names, row->name);
}

const char *options_value_name(unsigned scope, const char *name, bool *is_needed)
{
    const struct option_row *row = option_named(scope, name);
    if (is_needed)
        *is_needed = row && option_needs_value(row);
    return row ? row->value_name : NULL;
}
