// SPDX-License-Identifier: GPL-2.0-only
/* One page that needs nothing else. Tables are written here, and its scripts draw the rest from the JSON. */
#include "results/format.h"
#include "results/text.h"

#include <inttypes.h>
#include <string.h>

__asm__(".pushsection .rodata\n"
        "page_style: .incbin \"results/page.css\"\n.byte 0\n"
        "page_script: .incbin \"results/page.js\"\n.byte 0\n"
        "page_profile_script: .incbin \"results/page.profile.js\"\n.byte 0\n"
        "page_samples_script: .incbin \"results/page.samples.js\"\n.byte 0\n"
        ".popsection");
extern const char page_style[], page_script[], page_profile_script[], page_samples_script[];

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

#define FLAME_GRAPH \
    "\n<h2>Flame graph</h2>\n<p id=\"legend\"></p><div id=\"flame\"></div><p id=\"pointed\"></p>\n"

static const char *cell_tag(const struct grid_column *column, enum ink ink)
{
    if (column->is_text)
        return ink == INK_BAD ? "td class=\"text hot\"" : "td class=\"text\"";
    return ink == INK_BAD ? "td class=\"hot\"" : ink == INK_WARNING ? "td class=\"warning\"" : "td";
}

static void put_table(const struct grid *grid, const char *attributes, bool is_sortable, struct strbuf *out)
{
    strbuf_printf(out, "<div%s><table%s>\n<thead><tr>", is_sortable ? " class=\"scrolls\"" : "", attributes);
    VEC_EACH(column, &grid->columns) {
        strbuf_printf(out, "<th%s>%s", column->is_text ? " class=\"text\"" : "",
                      is_sortable ? "<button>" : "");
        put_element(out, "small", column->group);
        put_escaped(out, column->title);
        strbuf_puts(out, is_sortable ? "</button></th>" : "</th>");
    }
    strbuf_puts(out, "</tr></thead>\n<tbody>\n");
    for (size_t row = 0; row < grid->columns.items[0].cells.count; row++) {
        strbuf_printf(out, "<tr data-row=\"%zu\" tabindex=\"0\">", row);
        VEC_EACH(column, &grid->columns)
            put_element(out, cell_tag(column, column->cells.items[row].ink), column->cells.items[row].text);
        strbuf_puts(out, "</tr>\n");
    }
    strbuf_puts(out, "</tbody></table></div>\n");
}

static void put_notes(const struct grid *grid, struct strbuf *out)
{
    VEC_EACH(note, &grid->notes)
        put_element(out, note->ink == INK_WARNING ? "p class=\"warning\"" : "p", note->text);
}

static void put_sections(const struct sections *sections, struct strbuf *out)
{
    VEC_EACH(each, &sections->all) {
        const struct section *section = *each;
        strbuf_puts(out, "\n<section>");
        put_element(out, "p", section->title);
        if (section->grid.columns.count)
            put_table(&section->grid, "", section->is_sortable, out);
        put_notes(&section->grid, out);
        strbuf_puts(out, "</section>\n");
    }
}

static void start_page(const char *subject, struct run_facts facts, struct strbuf *out)
{
    strbuf_printf(out,
                  "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                  "<title>pmtap %s</title>\n<style>\n%s</style>\n</head>\n<body>\n<h1>pmtap %s</h1>\n",
                  subject, page_style, subject);
    AUTO_FREE char *machine =
        xasprintf("Linux %s on %s, %s", facts.machine->kernel, facts.machine->arch, facts.machine->cpu);
    put_element(out, "p", machine);
    VEC_EACH(note, facts.notes)
        put_element(out, "p class=\"warning\"", *note);
    for (const struct field *field = loss_fields; field->name; field++)
        if (field_count(facts.losses, field))
            strbuf_printf(out, "<p class=\"warning\">Lost: %" PRIu64 " (%s)</p>",
                          field_count(facts.losses, field), field->name);
}

/* `script` draws from the JSON. Both may be empty. */
static void end_page(const struct strbuf *json, const char *script, struct strbuf *out)
{
    if (json->length)
        strbuf_printf(out, "<script type=\"application/json\" id=\"result\">%s</script>\n", json->data);
    strbuf_printf(out, "<script>\n%s%s</script>\n</body>\n</html>\n", page_script,
                  json->length ? script : "");
}

void write_html(const struct profile *profile, const struct view *view, struct strbuf *out)
{
    (void)view;
    AUTO_SECTIONS struct sections sections = {.view = &(struct view){0}};
    AUTO_STRBUF struct strbuf json = {0};
    struct grid grid = {.arena = &sections.arena, .view = sections.view};
    table_fill(&grid, profile);
    start_page("profile", FACTS_OF(profile), out);
    put_notes(&grid, out);
    if (grid.columns.count) {
        struct profile unlogged = *profile;
        unlogged.log.count = unlogged.slowest.count = 0;
        write_json(&unlogged, NULL, &json);
        strbuf_puts(out, FLAME_GRAPH "<h2>Functions</h2>\n");
        put_table(&grid, " id=\"functions\"", true, out);
        strbuf_puts(out, "<h2 id=\"chosen\"></h2>\n<div id=\"distributions\"></div>\n");
    }
    slowest_fill(&sections, profile);
    put_sections(&sections, out);
    end_page(&json, page_profile_script, out);
}

void write_samples_html(const struct samples *samples, const struct view *view, struct strbuf *out)
{
    (void)view;
    AUTO_SECTIONS struct sections sections = {.view = &(struct view){0}};
    AUTO_STRBUF struct strbuf json = {0};
    samples_fill(&sections, samples, true);
    note_emulation(&sections.all.items[0]->grid, &samples->machine);
    start_page("samples", FACTS_OF(samples), out);
    if (samples->stacks.count) {
        struct samples only_stacks = *samples;
        only_stacks.functions.count = only_stacks.loads.count = only_stacks.branches.count = 0;
        write_samples_json(&only_stacks, NULL, &json);
        strbuf_puts(out, FLAME_GRAPH);
    } else {
        put_element(out, "p", "With --stacks there is a flame graph too.");
    }
    put_sections(&sections, out);
    end_page(&json, page_samples_script, out);
}

void write_stall_html(const struct stall *stall, const struct view *view, struct strbuf *out)
{
    (void)view;
    AUTO_SECTIONS struct sections sections = {.view = &(struct view){0}};
    stall_fill(&sections, stall);
    start_page("stall", FACTS_OF(stall), out);
    put_sections(&sections, out);
    end_page(&(struct strbuf){0}, "", out);
}
