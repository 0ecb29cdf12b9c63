// SPDX-License-Identifier: GPL-2.0-only
/* A diff as a table, and as JSON. */
#include "results/diff.h"
#include "results/format.h"
#include "results/grid.h"
#include "results/json_writer.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *name;
    enum ink ink;
} verdicts[] = {
    [VERDICT_SAME] = {"same", INK_FAINT},     [VERDICT_NOISE] = {"noise", INK_FAINT},
    [VERDICT_UNSURE] = {"unsure", INK_PLAIN}, [VERDICT_UP] = {"up", INK_BAD},
    [VERDICT_DOWN] = {"down", INK_GOOD},      [VERDICT_CAME] = {"new", INK_WARNING},
    [VERDICT_WENT] = {"gone", INK_WARNING},   [VERDICT_UNMEASURED] = {"unmeasured", INK_WARNING},
};

static const char *const sides[] = {"old", "new"};

static const char *percent_text(struct arena *arena, const struct change *change)
{
    if (isinf(change->percent))
        return "from 0";
    if (fabs(change->percent) < 0.05)
        return change->percent > 0 ? "+<0.1%" : "-<0.1%";
    return arena_printf(arena, "%+.1f%%", change->percent);
}

static void add_event(struct grid *grid, const struct diff *diff, size_t event)
{
    const char *name = diff->events.items[event];
    for (size_t side = 0; side < 2; side++) {
        grid_column(grid, name,
                    arena_printf(grid->arena, "%s%s", sides[side], diff->is_of_samples ? "" : " mean"),
                    event ? 2 : 0);
        VEC_EACH(row, &diff->rows) {
            const struct figures *figures = row->changes[event].figures[side];
            grid_cell(grid, INK_PLAIN, figures ? grid_mean(grid, figures->mean) : "-");
        }
    }
    /* One column, so that a narrow terminal never shows a change without its verdict. */
    grid_column(grid, name, "change", event > 1);
    VEC_EACH(row, &diff->rows) {
        const struct change *change = &row->changes[event];
        const char *verdict = verdicts[change->verdict].name;
        grid_cell(grid, verdicts[change->verdict].ink,
                  change->verdict == VERDICT_SAME || !change->figures[0] || !change->figures[1]
                      ? verdict
                      : arena_printf(grid->arena, "%s %s", verdict, percent_text(grid->arena, change)));
    }
}

void write_diff_table(const struct diff *diff, const struct view *view, struct strbuf *out)
{
    AUTO_ARENA struct arena arena = {0};
    struct grid grid = {.arena = &arena, .view = view};
    grid_text_column(&grid, "function", 0);
    VEC_EACH(row, &diff->rows)
        grid_cell(&grid, INK_PLAIN, row_label(&arena, diff_row_identity(row)));
    for (size_t side = 0; side < 2; side++) {
        grid_column(&grid, diff->is_of_samples ? "samples" : "calls", sides[side], 3);
        VEC_EACH(row, &diff->rows)
            grid_cell(&grid, INK_PLAIN, row->rows[side] ? grid_count(&grid, row->rows[side]->calls) : "-");
    }
    for (size_t event = 0; event < diff->events.count; event++)
        add_event(&grid, diff, event);
    grid_print(&grid, out);
}

static void put_change(struct strbuf *out, const char *event, const struct change *change)
{
    static const char *const means[] = {"old_mean", "new_mean"};
    json_open(out, event, '{');
    for (size_t side = 0; side < 2; side++)
        json_real(out, means[side], change->figures[side] ? change->figures[side]->mean : NAN);
    json_real(out, "percent", change->figures[0] && change->figures[1] ? change->percent : NAN);
    json_string(out, "verdict", verdicts[change->verdict].name);
    json_bool(out, "over_limit", change->over_limit);
    json_close(out, '}');
}

void write_diff_json(const struct diff *diff, struct strbuf *out)
{
    json_open(out, NULL, '{');
    json_string(out, "format", "pmtap-diff");
    json_count(out, "version", 1);
    json_open(out, "functions", '[');
    VEC_EACH(row, &diff->rows) {
        json_open(out, NULL, '{');
        json_row_identity(out, diff_row_identity(row));
        json_count(out, "instance", diff_row_identity(row)->instance);
        if (row->rows[0] && strcmp(row->rows[0]->name, diff_row_identity(row)->name) != 0)
            json_string(out, "old_name", row->rows[0]->name);
        if (row->replaces)
            json_string(out, "replaces", row->replaces->name);
        json_open(out, "counters", '{');
        for (size_t i = 0; i < diff->events.count; i++)
            put_change(out, diff->events.items[i], &row->changes[i]);
        json_close(out, '}');
        json_close(out, '}');
    }
    json_close(out, ']');
    json_close(out, '}');
    strbuf_putc(out, '\n');
}
