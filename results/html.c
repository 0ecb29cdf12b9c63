// SPDX-License-Identifier: GPL-2.0-only
/* One page that needs nothing else. Tables are written here, and its scripts draw the rest from the JSON. */
#include "results/html.h"

#include "results/json_writer.h"
#include "results/text.h"

#include <inttypes.h>
#include <string.h>

__asm__(".pushsection .rodata\n"
        "page_style: .incbin \"results/page.css\"\n.byte 0\n"
        "page_script: .incbin \"results/page.js\"\n.byte 0\n"
        "page_flame_script: .incbin \"results/page.flame.js\"\n.byte 0\n"
        ".globl page_diff_script\n"
        "page_diff_script: .incbin \"results/page.diff.js\"\n.byte 0\n"
        "page_profile_script: .incbin \"results/page.profile.js\"\n.byte 0\n"
        "page_samples_script: .incbin \"results/page.samples.js\"\n.byte 0\n"
        ".popsection");
extern const char page_style[], page_script[], page_flame_script[], page_profile_script[],
    page_samples_script[];

enum {
    FIRST_ROWS =
        300 /* a browser takes seconds to lay out thousands, so the rest wait until they are asked for */
};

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

void html_element(struct strbuf *out, const char *tag, const char *text)
{
    strbuf_printf(out, "<%s>", tag);
    put_escaped(out, text);
    strbuf_printf(out, "</%.*s>", (int)strcspn(tag, " "), tag);
}

static const char *cell_tag(const struct grid_column *column, enum ink ink)
{
    if (column->is_text)
        return ink == INK_BAD ? "td class=\"text hot\"" : "td class=\"text\"";
    return ink == INK_BAD       ? "td class=\"hot\""
           : ink == INK_GOOD    ? "td class=\"good\""
           : ink == INK_WARNING ? "td class=\"warning\""
                                : "td";
}

static void put_table(const struct grid *grid, const char *attributes, bool is_sortable, struct strbuf *out)
{
    strbuf_printf(out, "<div%s data-limit=\"%d\"><table%s>\n<thead><tr>",
                  is_sortable ? " class=\"scrolls\"" : "", FIRST_ROWS, attributes);
    VEC_EACH(column, &grid->columns) {
        strbuf_printf(out, "<th%s>%s", column->is_text ? " class=\"text\"" : "",
                      is_sortable ? "<button>" : "");
        html_element(out, "small", column->group);
        put_escaped(out, column->title);
        strbuf_puts(out, is_sortable ? "</button></th>" : "</th>");
    }
    strbuf_puts(out, "</tr></thead>\n<tbody>\n");
    for (size_t row = 0; row < grid->columns.items[0].cells.count; row++) {
        strbuf_printf(out, "<tr data-row=\"%zu\" tabindex=\"0\"%s>", row,
                      is_sortable && row >= FIRST_ROWS ? " hidden" : "");
        VEC_EACH(column, &grid->columns)
            html_element(out, cell_tag(column, column->cells.items[row].ink), column->cells.items[row].text);
        strbuf_puts(out, "</tr>\n");
    }
    strbuf_puts(out, "</tbody></table></div>\n");
}

static void put_notes(const struct grid *grid, struct strbuf *out)
{
    VEC_EACH(note, &grid->notes)
        html_element(out, note->ink == INK_WARNING ? "p class=\"warning\"" : "p", note->text);
}

void html_sections(const struct sections *sections, struct strbuf *out)
{
    VEC_EACH(each, &sections->all) {
        const struct section *section = *each;
        strbuf_puts(out, "\n<section>");
        html_element(out, "p", section->title);
        if (section->grid.columns.count)
            put_table(&section->grid, "", section->is_sortable, out);
        put_notes(&section->grid, out);
        strbuf_puts(out, "</section>\n");
    }
}

void html_start(const char *subject, struct strbuf *out)
{
    AUTO_FREE char *title = xasprintf("pmtap %s", subject);
    strbuf_puts(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                     "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n");
    html_element(out, "title", title);
    strbuf_printf(out, "\n<style>\n%s</style>\n</head>\n<body>\n<header>", page_style);
    html_element(out, "h1", title);
    strbuf_puts(out, "<input type=\"search\" id=\"search\" placeholder=\"Search functions ( / )\" "
                     "aria-label=\"Search\"></header>\n");
}

static void start_page(const char *subject, struct run_facts facts, struct strbuf *out)
{
    AUTO_ARENA struct arena arena = {0};
    html_start(subject, out);
    if (facts.machine->command)
        html_element(out, "p class=\"command\"", facts.machine->command);
    html_element(out, "p", machine_text(&arena, facts.machine));
    VEC_EACH(note, facts.notes)
        html_element(out, "p class=\"warning\"", *note);
    for (const struct field *field = loss_fields; field->name; field++)
        if (field_count(facts.losses, field))
            strbuf_printf(out, "<p class=\"warning\">Lost: %" PRIu64 " (%s)</p>",
                          field_count(facts.losses, field), field->name);
}

static void put_data(const char *id, const struct strbuf *json, struct strbuf *out)
{
    strbuf_printf(out, "<script type=\"application/json\" id=\"%s\">%s</script>\n", id, strbuf_text(json));
}

void html_flame_graph(const struct call_tree *tree, const double *scales, struct strbuf *out)
{
    AUTO_STRBUF struct strbuf json = {0};
    json_open(&json, NULL, '{');
    json_strings(&json, "events", &tree->events);
    json_open(&json, "scales", '[');
    for (size_t i = 0; i < tree->events.count; i++)
        json_real(&json, NULL, scales ? scales[i] : 1);
    json_close(&json, ']');
    json_open(&json, "labels", '[');
    VEC_EACH(function, &tree->functions)
        json_string(&json, NULL, (*function)->label);
    json_close(&json, ']');
    json_open(&json, "nodes", '[');
    VEC_EACH(node, &tree->nodes) {
        json_open(&json, NULL, '[');
        json_integer(&json, NULL, (*node)->caller ? (int64_t)(*node)->caller->index : -1);
        json_count(&json, NULL, (*node)->function->index);
        json_count(&json, NULL, (*node)->calls);
        json_counts(&json, NULL, (*node)->self, tree->events.count, 0);
        json_close(&json, ']');
    }
    json_close(&json, ']');
    json_close(&json, '}');
    strbuf_puts(
        out,
        "\n<h2>Flame graph</h2>\n<p id=\"controls\"><label>Width <select id=\"width\"></select></label>"
        "<label><input type=\"checkbox\" id=\"inverted\"> Inverted, to show callers</label>"
        "<button id=\"reset\">Reset zoom</button><span id=\"legend\"></span><span id=\"matched\"></span></p>"
        "<div id=\"flame\"></div><p id=\"pointed\"></p>\n");
    put_data("tree", &json, out);
}

void html_end(const char *script, struct strbuf *out)
{
    strbuf_printf(out, "<script>\n%s%s%s</script>\n</body>\n</html>\n", page_script,
                  script ? page_flame_script : "", script ?: "");
}

void write_html(const struct profile *profile, const struct view *view, struct strbuf *out)
{
    (void)view;
    AUTO_SECTIONS struct sections sections = {.view = &(struct view){0}};
    struct grid grid = {.arena = &sections.arena, .view = sections.view};
    table_fill(&grid, profile);
    start_page(profile->graph.root ? arena_printf(grid.arena, "graph %s", profile->graph.root) : "profile",
               FACTS_OF(profile), out);
    put_notes(&grid, out);
    if (grid.columns.count) {
        AUTO_CALL_TREE struct call_tree tree = call_tree_of_profile(profile);
        AUTO_STRBUF struct strbuf json = {0};
        struct profile only_rows = *profile;
        only_rows.paths.count = only_rows.log.count = only_rows.slowest.count = only_rows.uncalled.count = 0;
        write_json(&only_rows, NULL, &json);
        html_flame_graph(&tree, NULL, out);
        strbuf_puts(out, "<h2>Functions</h2>\n");
        put_table(&grid, " id=\"functions\"", true, out);
        strbuf_puts(out, "<h2 id=\"chosen\"></h2>\n<div id=\"distributions\"></div>\n");
        put_data("result", &json, out);
    }
    slowest_fill(&sections, profile);
    html_sections(&sections, out);
    html_end(grid.columns.count ? page_profile_script : NULL, out);
}

void write_samples_html(const struct samples *samples, const struct view *view, struct strbuf *out)
{
    (void)view;
    AUTO_SECTIONS struct sections sections = {.view = &(struct view){0}};
    AUTO_CALL_TREE struct call_tree tree = call_tree_of_samples(samples);
    samples_fill(&sections, samples, true);
    note_emulation(&sections.all.items[0]->grid, &samples->machine);
    start_page("samples", FACTS_OF(samples), out);
    if (samples->stacks.count)
        html_flame_graph(&tree, NULL, out);
    else
        html_element(out, "p", "With --stacks there is a flame graph too.");
    html_sections(&sections, out);
    html_end(samples->stacks.count ? page_samples_script : NULL, out);
}

void write_stall_html(const struct stall *stall, const struct view *view, struct strbuf *out)
{
    (void)view;
    AUTO_SECTIONS struct sections sections = {.view = &(struct view){0}};
    stall_fill(&sections, stall);
    start_page("stall", FACTS_OF(stall), out);
    html_sections(&sections, out);
    html_end(NULL, out);
}
