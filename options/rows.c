// SPDX-License-Identifier: GPL-2.0-only
#include "options/rows.h"

#include "abi/wire.h"
#include "results/format.h"

#include <string.h>

static void write_format_help(struct strbuf *out)
{
    format_write_names(out, RESULT_PROFILE);
}

#define ROW(kind, member, is_vm, name_, value, who, ...) \
    {kind, offsetof(struct options, member), is_vm, name_, value, who, .help = __VA_ARGS__},
#define OPTION(kind, member, ...) ROW(OPTION_##kind, member, false, __VA_ARGS__)
#define VM_OPTION(kind, member, ...) ROW(OPTION_##kind, vm.member, true, __VA_ARGS__)

static const struct option_row rows[] = {
#include "options/option_table.h"
};

const struct option_row *option_next(unsigned scope, const struct option_row *previous)
{
    for (const struct option_row *row = previous ? previous + 1 : rows; row < rows + COUNT_OF(rows); row++)
        if (row->takers & scope)
            return row;
    return NULL;
}

const struct option_row *option_named(unsigned scope, const char *name)
{
    for (const struct option_row *row = NULL; (row = option_next(scope, row));)
        if (strcmp(row->name, name) == 0 || (row->short_name && strcmp(row->short_name, name) == 0))
            return row;
    return NULL;
}

bool option_needs_value(const struct option_row *row)
{
    return row->value_name && row->kind != OPTION_OPTIONAL_TEXT;
}
