// SPDX-License-Identifier: GPL-2.0-only
/* One page that needs nothing else. The table is written here, and page.js draws the rest from the JSON. */
#include "report/format.h"
#include "report/text.h"

#include <inttypes.h>
#include <string.h>

__asm__(".pushsection .rodata\n"
        "page_style: .incbin \"report/page.css\"\n.byte 0\n"
        "page_script: .incbin \"report/page.js\"\n.byte 0\n"
        ".popsection");
extern const char page_style[], page_script[];

static void put_escaped(struct strbuf *out, const char *bytes)
{
    AUTO_ARENA struct arena arena = {0};
    for (const char *text = text_printable(&arena, bytes); *text; text++) {
        if (strchr("<>&\"'", *text))
            strbuf_printf(out, "&#%d;", *text);
        else
            strbuf_putc(out, *text);
    }
}

/* `tag` may have attributes after its name. */
static void put_element(struct strbuf *out, const char *tag, const char *text)
{
    strbuf_printf(out, "<%s>", tag);
    put_escaped(out, text);
    strbuf_printf(out, "</%.*s>", (int)strcspn(tag, " "), tag);
}

static void put_table(const struct grid *grid, struct strbuf *out)
{
    strbuf_puts(out, "<div class=\"scrolls\"><table id=\"functions\">\n<thead><tr>");
    VEC_EACH(column, &grid->columns) {
        strbuf_printf(out, "<th%s><button>", column->is_text ? " class=\"text\"" : "");
        put_element(out, "small", column->group);
        put_escaped(out, column->title);
        strbuf_puts(out, "</button></th>");
    }
    strbuf_puts(out, "</tr></thead>\n<tbody>\n");
    for (size_t row = 0; row < grid->columns.items[0].cells.count; row++) {
        strbuf_printf(out, "<tr data-row=\"%zu\" tabindex=\"0\">", row);
        VEC_EACH(column, &grid->columns) {
            const struct grid_cell *cell = &column->cells.items[row];
            put_element(out,
                        column->is_text            ? "td class=\"text\""
                        : cell->ink == INK_WARNING ? "td class=\"warning\""
                                                   : "td",
                        cell->text);
        }
        strbuf_puts(out, "</tr>\n");
    }
    strbuf_puts(out, "</tbody></table></div>\n");
}

static void put_heading(const struct profile *profile, const struct grid *grid, struct strbuf *out)
{
    const struct machine_facts *machine = &profile->machine;
    strbuf_puts(out, "<h1>pmtap profile</h1>\n");
    put_element(
        out, "p",
        arena_printf(grid->arena, "Linux %s on %s, %s", machine->kernel, machine->arch, machine->cpu));
    VEC_EACH(note, &grid->notes)
        put_element(out, note->ink == INK_WARNING ? "p class=\"warning\"" : "p", note->text);
    VEC_EACH(note, &profile->notes)
        put_element(out, "p class=\"warning\"", *note);
    for (const struct field *field = loss_fields; field->name; field++)
        if (field_count(&profile->losses, field))
            strbuf_printf(out, "<p class=\"warning\">Lost: %" PRIu64 " (%s)</p>",
                          field_count(&profile->losses, field), field->name);
}

void write_html(const struct profile *profile, const struct view *view, struct strbuf *out)
{
    (void)view;
    AUTO_ARENA struct arena arena = {0};
    struct grid grid = {.arena = &arena, .view = &(struct view){0}};
    table_fill(&grid, profile);

    strbuf_printf(out,
                  "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                  "<title>pmtap profile</title>\n<style>\n%s</style>\n</head>\n<body>\n",
                  page_style);
    put_heading(profile, &grid, out);
    if (grid.columns.count) {
        struct profile unlogged = *profile;
        unlogged.log.count = 0;
        strbuf_puts(out, "\n<h2>Flame graph</h2>\n<p id=\"legend\"></p><div id=\"flame\"></div><p "
                         "id=\"pointed\"></p>\n<h2>Functions</h2>\n");
        put_table(&grid, out);
        strbuf_puts(out, "<h2 id=\"chosen\"></h2>\n<div id=\"distributions\"></div>\n<script "
                         "type=\"application/json\" id=\"profile\">");
        write_json(&unlogged, NULL, out);
        strbuf_printf(out, "</script>\n<script>\n%s</script>\n", page_script);
    }
    strbuf_puts(out, "</body>\n</html>\n");
}
