// SPDX-License-Identifier: GPL-2.0-only
#include "probes/pattern.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    LAST_LINE = 1000000000
};

static bool take_line(char **text, unsigned *line)
{
    if (!isdigit((unsigned char)**text))
        return false;
    unsigned long number = strtoul(*text, text, 10);
    *line = (unsigned)number;
    return number <= LAST_LINE;
}

static bool parse_range(char *text, struct line_range *range)
{
    if (strcmp(text, "*") == 0) {
        *range = (struct line_range){0, LAST_LINE};
        return true;
    }
    if (!take_line(&text, &range->first))
        return false;
    range->last = range->first;
    if (*text == '-') {
        text++;
        return take_line(&text, &range->last) && !*text && range->first <= range->last;
    }
    return !*text;
}

bool code_pattern_parse(struct arena *arena, const char *text, struct code_pattern *pattern)
{
    char *file = arena_strdup(arena, text);
    *pattern = (struct code_pattern){.function = strsep(&file, "@")};
    if (!file)
        return true;
    pattern->file = file;
    /* A folder's name may have a "+" in it. */
    char *lines = strchr(file, ':') ?: strchr(strrchr(file, '/') ?: file, '+');
    if (lines) {
        pattern->is_relative = *lines == '+';
        *lines++ = '\0';
    }
    for (char *each; (each = strsep(&lines, ","));) {
        struct line_range range;
        if (!parse_range(each, &range))
            return false;
        VEC_PUSH_IN(arena, &pattern->lines, range);
    }
    return *pattern->function && *file;
}

struct line_range code_pattern_range(const struct code_pattern *pattern, size_t index, unsigned declared)
{
    unsigned base = pattern->is_relative ? declared : 0;
    return (struct line_range){base + pattern->lines.items[index].first,
                               base + pattern->lines.items[index].last};
}
