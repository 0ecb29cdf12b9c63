// SPDX-License-Identifier: GPL-2.0-only
#include "results/grid.h"

#include "results/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    GAP = 2,
    ROOMY_TEXT = 22, /* text is cut to this before any column goes */
    NARROWEST_TEXT = 8,
    LONG_NUMBER = 10000000, /* from here, numbers are rounded before any column goes */
    SHORT_NUMBER = 10000,   /* and from here, before text is cut short */
};

void grid_column(struct grid *grid, const char *group, const char *title, unsigned spare)
{
    VEC_PUSH_IN(grid->arena, &grid->columns,
                (struct grid_column){.group = text_printable(grid->arena, group),
                                     .title = text_printable(grid->arena, title),
                                     .spare = spare});
}

struct grid_column *grid_text_column(struct grid *grid, const char *title, unsigned spare)
{
    grid_column(grid, "", title, spare);
    struct grid_column *column = &grid->columns.items[grid->columns.count - 1];
    column->is_text = true;
    return column;
}

void grid_cell(struct grid *grid, enum ink ink, const char *text)
{
    VEC_PUSH_IN(grid->arena, &grid->columns.items[grid->columns.count - 1].cells,
                (struct grid_cell){text_printable(grid->arena, text), ink});
}

void grid_note(struct grid *grid, enum ink ink, const char *text)
{
    VEC_PUSH_IN(grid->arena, &grid->notes, (struct grid_cell){text, ink});
}

static const char *grouped(const struct grid *grid, const char *number)
{
    if (!grid->view->groups_digits)
        return number;
    AUTO_STRBUF struct strbuf text = {0};
    for (size_t left = strspn(number, "0123456789"); left > 0; left--) {
        strbuf_putc(&text, *number++);
        if (left % 3 == 1 && left > 1)
            strbuf_putc(&text, ',');
    }
    return arena_printf(grid->arena, "%s%s", strbuf_text(&text), number);
}

const char *grid_count(const struct grid *grid, uint64_t count)
{
    return grouped(grid, arena_printf(grid->arena, "%" PRIu64, count));
}

const char *grid_mean(const struct grid *grid, double mean)
{
    if (mean > 0 && mean < 0.05)
        return "<0.1";
    return grouped(grid, arena_printf(grid->arena, "%.*f", mean < 99.95 ? 1 : 0, mean));
}

const char *grid_average(const struct grid *grid, double average)
{
    return average == floor(average) ? grouped(grid, arena_printf(grid->arena, "%.0f", average))
                                     : grid_mean(grid, average);
}

const char *grid_ratio(const struct grid *grid, double ratio)
{
    return ratio > 0 && ratio < 0.005 ? "<0.01" : grouped(grid, arena_printf(grid->arena, "%.2f", ratio));
}

const char *grid_share(const struct grid *grid, uint64_t part, uint64_t whole)
{
    double percent = whole ? 100 * (double)part / (double)whole : 0;
    return percent > 0 && percent < 0.05 ? "<0.1%" : arena_printf(grid->arena, "%.1f%%", percent);
}

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static size_t total_width(const struct grid *grid)
{
    size_t width = 0;
    VEC_EACH(column, &grid->columns)
        width += column->hidden ? 0 : column->width + GAP;
    return width - GAP;
}

static void narrow_text(struct grid *grid, size_t least)
{
    while (total_width(grid) > grid->view->width) {
        struct grid_column *widest = NULL;
        VEC_EACH(column, &grid->columns)
            if (column->is_text && !column->is_whole && !column->hidden &&
                !(column->keeps_width && least == ROOMY_TEXT) &&
                column->width > (widest ? widest->width : least))
                widest = column;
        if (!widest)
            return;
        widest->width--;
    }
}

static size_t hide_spare_columns(struct grid *grid)
{
    size_t hidden = 0;
    for (; total_width(grid) > grid->view->width; hidden++) {
        struct grid_column *sparest = NULL;
        VEC_EACH(column, &grid->columns)
            if (column->spare && !column->hidden && (!sparest || column->spare >= sparest->spare))
                sparest = column;
        if (!sparest)
            break;
        sparest->hidden = true;
    }
    return hidden;
}

static void measure_columns(struct grid *grid)
{
    VEC_EACH(column, &grid->columns) {
        column->width = larger(text_width(column->group), text_width(column->title));
        VEC_EACH(cell, &column->cells)
            column->width = larger(column->width, text_width(cell->text));
    }
}

/* "12,345,678" becomes "12.3M". Any other text, and a number below `least`, stays. */
static const char *shortened(struct arena *arena, const char *text, double least)
{
    const int sign = *text == '+' || *text == '-';
    double number = 0;
    for (const char *digit = text + sign; *digit; digit++) {
        if (!strchr("0123456789,", *digit))
            return text;
        number = *digit == ',' ? number : 10 * number + (*digit - '0');
    }
    if (number < least)
        return text;
    const char *unit = "kMGTPE";
    for (number /= 1000; number >= 999.5 && unit[1]; unit++)
        number /= 1000;
    return arena_printf(arena, "%.*s%.*f%c", sign, text,
                        number < 9.995   ? 2
                        : number < 99.95 ? 1
                                         : 0,
                        number, *unit);
}

/* Once a column has one rounded number, the others are easier to compare with it if they are too. */
static void shorten_numbers(struct grid *grid, double least)
{
    VEC_EACH(column, &grid->columns) {
        bool has_long = false;
        VEC_EACH(cell, &column->cells)
            has_long |= !column->is_text && shortened(grid->arena, cell->text, least) != cell->text;
        VEC_EACH(cell, &column->cells)
            if (has_long)
                cell->text = shortened(grid->arena, cell->text, SHORT_NUMBER);
    }
    measure_columns(grid);
}

/* The last resorts: long names of events are cut, and then columns go from the right. */
static size_t force_fit(struct grid *grid)
{
    size_t hidden = 0;
    for (size_t i = grid->columns.count; i-- > 0 && total_width(grid) > grid->view->width;) {
        struct grid_column *column = &grid->columns.items[i];
        if (column->is_text)
            continue;
        column->width =
            text_width(column->title) < NARROWEST_TEXT ? text_width(column->title) : NARROWEST_TEXT;
        column->width = larger(column->width, *column->group ? NARROWEST_TEXT : 0);
        VEC_EACH(cell, &column->cells)
            column->width = larger(column->width, text_width(cell->text));
    }
    for (size_t i = grid->columns.count; i-- > 1 && total_width(grid) > grid->view->width;) {
        struct grid_column *column = &grid->columns.items[i];
        hidden += !column->hidden && !column->is_text;
        column->hidden |= !column->is_text;
    }
    return hidden;
}

static bool fits(struct grid *grid, size_t least_text)
{
    narrow_text(grid, least_text);
    return total_width(grid) <= grid->view->width;
}

static size_t lay_out(struct grid *grid)
{
    measure_columns(grid);
    if (!grid->view->width)
        return 0;
    if (!fits(grid, ROOMY_TEXT))
        shorten_numbers(grid, LONG_NUMBER);
    narrow_text(grid, ROOMY_TEXT);
    const size_t hidden = hide_spare_columns(grid);
    /* Text gets back whatever room the last column to go has left. */
    measure_columns(grid);
    if (!fits(grid, ROOMY_TEXT - 1))
        shorten_numbers(grid, SHORT_NUMBER);
    narrow_text(grid, NARROWEST_TEXT);
    return (grid->hides_quietly ? 0 : hidden) + force_fit(grid);
}

static void put_inked(const struct grid *grid, enum ink ink, const char *text, struct strbuf *out)
{
    static const char *const codes[] = {
        [INK_BOLD] = "1", [INK_FAINT] = "2", [INK_BAD] = "31", [INK_GOOD] = "32", [INK_WARNING] = "33"};
    if (grid->view->colour && ink != INK_PLAIN && *text)
        strbuf_printf(out, "\033[%sm%s\033[0m", codes[ink], text);
    else
        strbuf_puts(out, text);
}

/* Lines 0 and 1 are the heading. */
static void put_line(const struct grid *grid, size_t line, struct strbuf *out)
{
    size_t start = out->length, padding = 0;
    VEC_EACH(column, &grid->columns) {
        if (column->hidden)
            continue;
        struct grid_cell cell = line >= 2
                                    ? column->cells.items[line - 2]
                                    : (struct grid_cell){line ? column->title : column->group, INK_BOLD};
        const char *text =
            (column->keeps_end ? text_fit_ends : text_fit)(grid->arena, cell.text, column->width);
        size_t slack = column->width - text_width(text);
        if (*text) {
            strbuf_repeat(out, ' ', padding + (column->is_text ? 0 : slack));
            put_inked(grid, cell.ink, text, out);
            padding = column->is_text ? slack : 0;
        } else {
            padding += slack;
        }
        padding += GAP;
    }
    if (out->length > start)
        strbuf_putc(out, '\n');
}

/* The lines after the first start below its text, if it is indented or numbered. */
static size_t hanging_indent(const char *text, size_t width)
{
    const size_t digits = strspn(text, "0123456789");
    const size_t indent = digits && strncmp(text + digits, ". ", 2) == 0 ? digits + 2 : strspn(text, " ");
    return indent < width / 2 ? indent : 0;
}

static void put_note(const struct grid *grid, enum ink ink, const char *text, struct strbuf *out)
{
    const size_t hanging = hanging_indent(text, grid->view->width);
    text = text_printable(grid->arena, text);
    for (size_t indent = 0; *text; indent = hanging) {
        const size_t width = grid->view->width - indent;
        size_t length = strlen(text);
        const char *space = width && length > width ? memrchr(text, ' ', width + 1) : NULL;
        if (space)
            length = (size_t)(space - text);
        else if (width && length > width)
            for (length = width; length > 1 && (text[length] & 0xc0) == 0x80;)
                length--;
        strbuf_repeat(out, ' ', indent);
        put_inked(grid, ink, arena_strndup(grid->arena, text, length), out);
        strbuf_putc(out, '\n');
        text += length + (space != NULL);
    }
}

void grid_print(struct grid *grid, struct strbuf *out)
{
    size_t hidden = grid->columns.count ? lay_out(grid) : 0;
    for (size_t line = 0; grid->columns.count && line < 2 + grid->columns.items[0].cells.count; line++)
        put_line(grid, line, out);
    VEC_EACH(note, &grid->notes)
        put_note(grid, note->ink, note->text, out);
    if (hidden)
        put_note(grid, INK_FAINT,
                 arena_printf(grid->arena, "A wider terminal or a pipe shows %zu more column%s.", hidden,
                              hidden == 1 ? "" : "s"),
                 out);
}
