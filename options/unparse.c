// SPDX-License-Identifier: GPL-2.0-only
/* From options back to words. It reads the members, so what a command has changed is passed on too. */
#include "options/rows.h"

static void add_option(struct arena *arena, const struct option_row *row, const char *value,
                       string_vec *words)
{
    if (option_needs_value(row)) {
        VEC_PUSH_IN(arena, words, row->name);
        VEC_PUSH_IN(arena, words, value);
    } else {
        VEC_PUSH_IN(arena, words, *value ? arena_printf(arena, "%s=%s", row->name, value) : row->name);
    }
}

static void add_row(struct arena *arena, const struct option_row *row, const void *member, string_vec *words)
{
    switch (row->kind) {
    case OPTION_FLAG:
        if (*(const bool *)member)
            add_option(arena, row, "", words);
        break;
    case OPTION_TALLY:
        for (unsigned i = 0; i < *(const unsigned *)member; i++)
            add_option(arena, row, "", words);
        break;
    case OPTION_NUMBER:
        if (*(const unsigned *)member != row->initial)
            add_option(arena, row, arena_printf(arena, "%u", *(const unsigned *)member), words);
        break;
    case OPTION_TEXT:
    case OPTION_OPTIONAL_TEXT:
        if (*(const char *const *)member)
            add_option(arena, row, *(const char *const *)member, words);
        break;
    case OPTION_LIST:
        VEC_EACH(value, (const string_vec *)member)
            add_option(arena, row, *value, words);
        break;
    }
}

void options_unparse(struct arena *arena, const struct options *options, unsigned scope, string_vec *words)
{
    VEC_EACH(word, &options->operands)
        VEC_PUSH_IN(arena, words, *word);
    for (const struct option_row *row = NULL; (row = option_next(scope, row));)
        add_row(arena, row, (const char *)options + row->offset, words);
    if (options->trailing.count)
        VEC_PUSH_IN(arena, words, "--");
    VEC_EACH(word, &options->trailing)
        VEC_PUSH_IN(arena, words, *word);
}
