// SPDX-License-Identifier: GPL-2.0-only
/* CSV, by RFC 4180 but for its line ends. A figure that was not measured is an empty cell, never a 0. */
#include "results/format.h"
#include "results/json_writer.h"
#include "results/selection.h"
#include "results/text.h"

#include <inttypes.h>
#include <string.h>

/* The header fixes these first, and then the rest of the JSON fields follow in its order. */
static const char *const first_row_fields[] = {"calls", "missed", "unfinished", NULL};
static const char *const first_figure_fields[] = {"total", "self", "mean", NULL};

typedef VEC(const struct field *) field_vec;

static field_vec order_fields(struct arena *arena, const struct field *fields, const char *const *first)
{
    field_vec ordered = {0};
    uint64_t taken = 0;
    for (; *first; first++) {
        size_t i = 0;
        while (strcmp(fields[i].name, *first) != 0)
            i++;
        VEC_PUSH_IN(arena, &ordered, &fields[i]);
        taken |= 1ULL << i;
    }
    for (size_t i = 0; fields[i].name; i++)
        if (!(taken >> i & 1))
            VEC_PUSH_IN(arena, &ordered, &fields[i]);
    return ordered;
}

struct sheet {
    struct arena arena;
    const struct profile *profile;
    field_vec of_row, of_figures;
    bool has_intervals;
    struct strbuf *out;
};

static void put_text(struct sheet *sheet, const char *bytes)
{
    const char *text = text_printable(&sheet->arena, bytes);
    /* A spreadsheet would run such a cell, even in quotes, unless an apostrophe comes first. */
    const char start = text[strspn(text, " ")];
    bool is_formula = start && strchr("=+-@", start);
    bool quoted = is_formula || !*text || strpbrk(text, "\",; ");
    strbuf_printf(sheet->out, "%s%s", quoted ? "\"" : "", is_formula ? "'" : "");
    for (; *text; text++)
        strbuf_repeat(sheet->out, *text, *text == '"' ? 2 : 1);
    strbuf_puts(sheet->out, quoted ? "\"," : ",");
}

static void put_real(struct sheet *sheet, double real)
{
    AUTO_STRBUF struct strbuf digits = {0};
    json_real(&digits, NULL, real);
    strbuf_printf(sheet->out, "%s,", digits.data);
}

/* With no row, each of these writes its part of the header. */

static void put_row_fields(struct sheet *sheet, const struct profile_row *row, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        if (row)
            strbuf_printf(sheet->out, "%" PRIu64 ",", field_count(row, sheet->of_row.items[i]));
        else
            put_text(sheet, sheet->of_row.items[i]->name);
    }
}

static void put_figures(struct sheet *sheet, const struct profile_row *row, size_t event)
{
    const struct figures *figures = row ? &row->figures[event] : NULL;
    VEC_EACH(field, &sheet->of_figures) {
        if (!figures)
            put_text(sheet, arena_printf(&sheet->arena, "%s_%s", sheet->profile->events.items[event],
                                         (*field)->name));
        else if (!field_is_known(figures, *field) ||
                 (!figures->measured && (*field)->offset != offsetof(struct figures, measured)))
            strbuf_putc(sheet->out, ',');
        else if ((*field)->is_real)
            put_real(sheet, field_real(figures, *field));
        else
            strbuf_printf(sheet->out, "%" PRIu64 ",", field_count(figures, *field));
    }
}

/* The rows of the whole run have none. */
static void put_interval(struct sheet *sheet, const struct profile_row *row)
{
    const struct interval *interval = &sheet->profile->interval;
    if (row && interval->number)
        strbuf_printf(sheet->out, "%" PRIu64 ",%.6f,%.6f,", interval->number, interval->start,
                      interval->seconds);
    else
        strbuf_puts(sheet->out, row ? ",,," : "interval,interval_start,interval_seconds,");
}

static void put_line(struct sheet *sheet, const struct profile_row *row)
{
    const size_t leading = COUNT_OF(first_row_fields) - 1;
    put_text(sheet, row ? row->name : "name");
    put_text(sheet, row ? row->module : "module");
    if (!row || row->key.type == KEY_STRING)
        put_text(sheet, row ? row->key.string : "key");
    else
        strbuf_printf(sheet->out, "%s,", row_key_text(&sheet->arena, row));
    put_row_fields(sheet, row, 0, leading);
    double ipc;
    if (row && profile_ipc(sheet->profile, row, &ipc))
        put_real(sheet, ipc);
    else
        strbuf_puts(sheet->out, row ? "," : "ipc,");
    for (size_t event = 0; event < sheet->profile->events.count; event++)
        put_figures(sheet, row, event);
    put_row_fields(sheet, row, leading, sheet->of_row.count);
    if (sheet->has_intervals)
        put_interval(sheet, row);
    sheet->out->data[sheet->out->length - 1] = '\n';
}

void write_csv(const struct profile *profile, const struct view *view, struct strbuf *out)
{
    struct sheet sheet = {.profile = profile, .has_intervals = view->has_intervals, .out = out};
    const struct profile selected = select_rows(&sheet.arena, profile, view);
    sheet.of_row = order_fields(&sheet.arena, row_fields, first_row_fields);
    sheet.of_figures = order_fields(&sheet.arena, figure_fields, first_figure_fields);
    if (!view->has_printed)
        put_line(&sheet, NULL);
    VEC_EACH(row, &selected.rows)
        put_line(&sheet, row);
    arena_free(&sheet.arena);
}

/* Ends a line with its numbers. */
static void put_numbers(struct sheet *sheet, const uint64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        strbuf_printf(sheet->out, "%" PRIu64 "%c", numbers[i], i + 1 < count ? ',' : '\n');
}

void write_samples_csv(const struct samples *samples, const struct view *view, struct strbuf *out)
{
    struct sheet sheet = {.out = out};
    const struct samples selected = select_functions(&sheet.arena, samples, view);
    strbuf_puts(out, "name,module,share,samples,events,instance");
    strbuf_puts(out, samples->split ? ",key\n" : "\n");
    VEC_EACH(function, &selected.functions) {
        put_text(&sheet, function->name);
        put_text(&sheet, function->module);
        put_real(&sheet, samples->events ? (double)function->events / (double)samples->events : 0);
        put_numbers(&sheet, (const uint64_t[]){function->samples, function->events, function->instance}, 3);
        if (!samples->split)
            continue;
        out->data[out->length - 1] = ',';
        put_text(&sheet, row_key_text(&sheet.arena, &(struct profile_row){.key = function->key}));
        out->data[out->length - 1] = '\n';
    }
    arena_free(&sheet.arena);
}

void write_stall_csv(const struct stall *stall, const struct view *view, struct strbuf *out)
{
    (void)view;
    struct sheet sheet = {.out = out};
    strbuf_puts(out, "function,module,first_offset,last_offset,culprit,calls,");
    VEC_EACH(event, &stall->events)
        put_text(&sheet, *event);
    out->data[out->length - 1] = '\n';
    VEC_EACH(step, &stall->path) {
        put_text(&sheet, step->function);
        put_text(&sheet, step->module);
        strbuf_printf(out, "%" PRIu64 ",%" PRIu64 ",%d,%" PRIu64 ",", step->first_offset, step->last_offset,
                      step == stall_culprit(stall), step->calls);
        put_numbers(&sheet, step->counts, stall->events.count);
    }
    arena_free(&sheet.arena);
}
