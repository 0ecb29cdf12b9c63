// SPDX-License-Identifier: GPL-2.0-only
/*
 * Finds the names that a file of pmtap's own library defines without parsing it, which for all of them would
 * take longer than the rest of a translation. Each declaration there starts a line.
 */
#include "sema/passes.h"

#include <string.h>

#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

/* What follows the keyword, or NULL. */
static const char *after_keyword(const char *text, const char *keyword)
{
    return strncmp(text, keyword, strlen(keyword)) == 0 ? text + strlen(keyword) : NULL;
}

/* Up to one of the `ends`, or to the end of a line that has no comma there. */
static void add_words(struct arena *arena, const char *text, const char *ends, string_vec *words)
{
    for (size_t length; !strchr(ends, *text) && (*text != '\n' || text[-1] == ','); text += length ?: 1) {
        length = strspn(text, WORD_CHARACTERS);
        if (length)
            VEC_PUSH_IN(arena, words, arena_strndup(arena, text, length));
    }
}

string_vec outline_names(struct arena *arena, const struct source *source)
{
    string_vec words = {0};
    VEC_EACH(start, &source->line_starts) {
        const char *line = source->text + *start, *rest;
        while (*line == ' ')
            line++;
        line = after_keyword(line, "private ") ?: line;
        if ((rest = after_keyword(line, "function ")))
            add_words(arena, rest, ":(", &words);
        else if ((rest = after_keyword(line, "global ")))
            add_words(arena, rest, "", &words);
        else if ((rest = after_keyword(line, "probe ")))
            add_words(arena, rest, "={", &words);
    }
    return words;
}
