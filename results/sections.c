// SPDX-License-Identifier: GPL-2.0-only
#include "results/sections.h"

struct section *sections_add(struct sections *sections, const char *title)
{
    struct section *section = ARENA_NEW(&sections->arena, struct section);
    *section = (struct section){title, .grid = {.arena = &sections->arena, .view = sections->view}};
    VEC_PUSH_IN(&sections->arena, &sections->all, section);
    return section;
}

void sections_print(struct sections *sections, struct strbuf *out)
{
    VEC_EACH(section, &sections->all) {
        struct grid heading = {.arena = &sections->arena, .view = sections->view};
        if (section > sections->all.items)
            strbuf_putc(out, '\n');
        if ((*section)->title)
            grid_note(&heading, INK_PLAIN, (*section)->title);
        grid_print(&heading, out);
        grid_print(&(*section)->grid, out);
    }
}

void sections_free(struct sections *sections)
{
    arena_free(&sections->arena);
}
