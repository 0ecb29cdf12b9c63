// SPDX-License-Identifier: GPL-2.0-only
/* The names of probe points. */
#include "probes/probes.h"
#include "syntax/printer.h"

#include <fnmatch.h>
#include <string.h>

const char *point_path(struct arena *arena, const struct probe_point *point, size_t count)
{
    AUTO_STRBUF struct strbuf path = {0};
    for (size_t i = 0; i < count; i++) {
        strbuf_puts(&path, i ? "." : "");
        strbuf_puts(&path, point->components.items[i].name);
    }
    return arena_strdup(arena, strbuf_text(&path));
}

const char *point_text(struct arena *arena, const struct probe_point *point)
{
    AUTO_STRBUF struct strbuf text = {0};
    print_point_name(&text, point);
    return arena_strdup(arena, strbuf_text(&text));
}

bool point_has_wildcard(const struct probe_point *point)
{
    VEC_EACH(component, &point->components)
        if (strchr(component->name, '*'))
            return true;
    return false;
}

static size_t count_dots(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == '.';
    return count;
}

bool point_path_matches(const char *pattern, const char *path)
{
    /* Where the dots pair off, no "*" can have taken one. */
    return (strstr(pattern, "**") || count_dots(pattern) == count_dots(path)) &&
           fnmatch(pattern, path, 0) == 0;
}
