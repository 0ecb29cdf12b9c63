// SPDX-License-Identifier: GPL-2.0-only
/* A diff as tables: what explains the change in the root, if there is one, and then each row's change. */
#include "results/diff.h"
#include "results/format.h"
#include "results/selection.h"

#include <math.h>

/* The order in which columns leave a narrow terminal, last first. */
enum spare {
    ALWAYS,
    SPARE_CALLS,
    SPARE_MEAN,
    SPARE_LATER_CHANGE,
    SPARE_LATER_MEAN,
};

enum {
    USUAL_CONTRIBUTIONS = 12,
    ROWS_AFTER_CONTRIBUTIONS = 8, /* on a terminal */
};

static const enum ink verdict_inks[] = {
    [VERDICT_SAME] = INK_FAINT,   [VERDICT_NOISE] = INK_FAINT,        [VERDICT_UNSURE] = INK_PLAIN,
    [VERDICT_UP] = INK_BAD,       [VERDICT_DOWN] = INK_GOOD,          [VERDICT_CAME] = INK_WARNING,
    [VERDICT_WENT] = INK_WARNING, [VERDICT_UNMEASURED] = INK_WARNING,
};

typedef VEC(const struct diff_row *) shown_rows;

static const char *percent_text(struct arena *arena, double percent)
{
    if (isinf(percent))
        return "from 0";
    if (percent != 0 && fabs(percent) < 0.05)
        return percent > 0 ? "+<0.1%" : "-<0.1%";
    return arena_printf(arena, "%+.*f%%", percent < 999.95, percent);
}

/* One cell, so that a narrow terminal never shows a change without its verdict. */
static void add_change(struct grid *grid, enum verdict verdict, double percent)
{
    const char *name = verdict_name(verdict);
    grid_cell(grid, verdict_inks[verdict],
              verdict == VERDICT_SAME || verdict >= VERDICT_CAME
                  ? name
                  : arena_printf(grid->arena, "%s %s", name, percent_text(grid->arena, percent)));
}

static void add_calls(struct grid *grid, const struct diff *diff, const shown_rows *rows)
{
    bool differ = false;
    VEC_EACH(row, rows)
        differ |= (*row)->rows[0] && (*row)->rows[1] && (*row)->calls.verdict != VERDICT_SAME;
    differ &= !diff->is_of_samples;
    for (size_t side = 0; side < 2; side++) {
        grid_column(grid, diff->is_of_samples ? "samples" : "calls", diff_sides[side],
                    differ ? SPARE_CALLS : SPARE_LATER_MEAN);
        VEC_EACH(row, rows)
            grid_cell(grid, INK_PLAIN,
                      (*row)->rows[side] ? grid_count(grid, (*row)->rows[side]->calls) : "-");
    }
    if (!differ)
        return;
    grid_column(grid, "calls", "change", ALWAYS);
    VEC_EACH(row, rows)
        add_change(grid, (*row)->calls.verdict, (*row)->calls.percent);
}

static void add_event(struct grid *grid, const struct diff *diff, const shown_rows *rows, size_t event)
{
    const char *name = diff->events.items[event];
    for (size_t side = 0; side < 2; side++) {
        grid_column(grid, name,
                    arena_printf(grid->arena, "%s%s", diff_sides[side], diff->is_of_samples ? "" : " mean"),
                    event ? SPARE_LATER_MEAN : SPARE_MEAN);
        VEC_EACH(row, rows) {
            const struct figures *figures = (*row)->changes[event].figures[side];
            grid_cell(grid, INK_PLAIN, figures ? grid_mean(grid, figures->mean) : "-");
        }
    }
    grid_column(grid, name, "change", event > 1 ? SPARE_LATER_CHANGE : ALWAYS);
    VEC_EACH(row, rows)
        add_change(grid, (*row)->changes[event].verdict, (*row)->changes[event].percent);
}

/* Of the cost in whichever run gives it more. */
static shown_rows rows_with_share(struct arena *arena, const struct diff *diff, double share)
{
    double whole[2] = {0};
    VEC_EACH(row, &diff->rows)
        for (size_t side = 0; side < 2; side++)
            whole[side] += row->changes[0].figures[side] ? (double)row->changes[0].figures[side]->self : 0;
    shown_rows rows = {0};
    VEC_EACH(row, &diff->rows) {
        bool has_share = share == 0;
        for (size_t side = 0; side < 2; side++)
            has_share |= row->changes[0].figures[side] &&
                         (double)row->changes[0].figures[side]->total >= share * whole[side];
        if (has_share)
            VEC_PUSH_IN(arena, &rows, row);
    }
    return rows;
}

static void add_rows(struct sections *sections, const struct diff *diff)
{
    struct view view = *sections->view;
    if (view.rows && sections->all.count)
        view.rows = ROWS_AFTER_CONTRIBUTIONS;
    struct section *section = sections_add(
        sections, diff->is_of_samples ? "The events that fell in each function:"
                                      : "Each function's calls, and the mean cost of one with its callees:");
    struct grid *grid = &section->grid;
    section->is_sortable = true;
    shown_rows rows = rows_with_share(grid->arena, diff, view.selection.min_share);
    rows.count = selection_limit(&view, rows.count);
    selection_note_hidden(grid, rows.count, diff->rows.count);
    grid_text_column(grid, "function", ALWAYS)->keeps_end = true;
    VEC_EACH(row, &rows)
        grid_cell(grid, INK_PLAIN, row_label(grid->arena, diff_row_identity(*row)));
    add_calls(grid, diff, &rows);
    for (size_t event = 0; event < diff->events.count; event++)
        add_event(grid, diff, &rows, event);
}

static const char *signed_text(const struct grid *grid, double change)
{
    if (isnan(change))
        return "-";
    return fabs(change) < 1e-6
               ? "0"
               : arena_printf(grid->arena, "%c%s", change > 0 ? '+' : '-', grid_average(grid, fabs(change)));
}

static const char *root_title(const struct grid *grid, const struct diff *diff)
{
    const double before = diff_root_mean(diff, 0, 0), after = diff_root_mean(diff, 1, 0);
    const char *doubt = "";
    VEC_EACH(row, &diff->rows)
        if (row->rows[1] == diff_root_row(diff, 1))
            doubt = row->changes[0].verdict == VERDICT_NOISE    ? ", which may be noise"
                    : row->changes[0].verdict == VERDICT_UNSURE ? ", in too few calls to be sure"
                                                                : "";
    const char *root = row_label(grid->arena, diff_root_row(diff, 1)), *event = diff->events.items[0];
    const char *subject = "Each function's part in that, without its callees:";
    if (before == after)
        return arena_printf(grid->arena, "One call of %s still takes %s %s. %s", root,
                            grid_average(grid, after), event, subject);
    return arena_printf(grid->arena, "One call of %s went from %s to %s %s (%s, %s%s). %s", root,
                        grid_average(grid, before), grid_average(grid, after), event,
                        signed_text(grid, after - before),
                        percent_text(grid->arena, 100 * (after - before) / before), doubt, subject);
}

/* The contributions to show, and one more for the sum of the others, whose number goes to `folded`. */
static contribution_vec fold_contributions(const struct grid *grid, const struct diff *diff, size_t *folded)
{
    const struct selection *selection = &grid->view->selection;
    const size_t limit = selection->top ?: selection->has_min_share ? SIZE_MAX : USUAL_CONTRIBUTIONS;
    double whole = 0;
    VEC_EACH(part, &diff->contributions)
        whole += fabs(part->changes[0]);
    contribution_vec shown = {0};
    struct contribution rest = {.changes = ARENA_ARRAY(grid->arena, double, diff->events.count)};
    VEC_EACH(part, &diff->contributions) {
        bool has_changed = false;
        for (size_t event = 0; event < diff->events.count; event++)
            has_changed |= fabs(part->changes[event]) >= 1e-6;
        if (!has_changed)
            continue;
        if (shown.count < limit && fabs(part->changes[0]) >= selection->min_share * whole) {
            VEC_PUSH_IN(grid->arena, &shown, *part);
            continue;
        }
        ++*folded;
        for (size_t event = 0; event < diff->events.count; event++)
            rest.changes[event] += part->changes[event];
    }
    if (*folded)
        VEC_PUSH_IN(grid->arena, &shown, rest);
    return shown;
}

static void add_changes(struct grid *grid, const struct diff *diff, const contribution_vec *parts,
                        size_t event)
{
    grid_column(grid, diff->events.items[event], "change", event ? SPARE_LATER_CHANGE : ALWAYS);
    VEC_EACH(part, parts)
        grid_cell(grid,
                  part->changes[event] > 0   ? INK_BAD
                  : part->changes[event] < 0 ? INK_GOOD
                                             : INK_FAINT,
                  signed_text(grid, part->changes[event]));
}

static void add_sides(struct grid *grid, const contribution_vec *parts, bool of_calls)
{
    for (size_t side = 0; side < 2; side++) {
        grid_column(grid, of_calls ? "calls" : "self", diff_sides[side], of_calls ? SPARE_CALLS : SPARE_MEAN);
        VEC_EACH(part, parts)
            grid_cell(grid, INK_PLAIN,
                      !part->row ? ""
                      : !part->row->changes[0].figures[side]
                          ? "-"
                          : grid_average(grid, of_calls ? part->calls[side] : part->self[side]));
    }
}

static void add_contributions(struct sections *sections, const struct diff *diff)
{
    struct section *section = sections_add(sections, NULL);
    struct grid *grid = &section->grid;
    size_t folded = 0;
    const contribution_vec parts = fold_contributions(grid, diff, &folded);
    section->title = root_title(grid, diff);
    if (!parts.count) {
        grid_note(grid, INK_FAINT, "No function's cost changed.");
        return;
    }
    grid_text_column(grid, "function", ALWAYS)->keeps_end = true;
    VEC_EACH(part, &parts) {
        const bool is_folded = folded && part == &parts.items[parts.count - 1];
        grid_cell(grid, part->row ? INK_PLAIN : INK_FAINT,
                  part->row   ? row_label(grid->arena, diff_row_identity(part->row))
                  : is_folded ? arena_printf(grid->arena, "%zu more", folded)
                              : UNATTRIBUTED);
    }
    add_changes(grid, diff, &parts, 0);
    grid_text_column(grid, "why", ALWAYS)->is_whole = true;
    VEC_EACH(part, &parts)
        grid_cell(grid, INK_PLAIN, contribution_cause(grid->arena, part));
    add_sides(grid, &parts, true);
    add_sides(grid, &parts, false);
    for (size_t event = 1; event < diff->events.count; event++)
        add_changes(grid, diff, &parts, event);
    grid->hides_quietly = true;
}

const char *diff_run_text(struct arena *arena, const struct diff *diff, size_t side)
{
    const struct machine_facts *machine = &diff->profiles[side]->machine;
    return arena_printf(arena, "%s: %s%s%s", side ? "New" : "Old", machine_text(arena, machine),
                        machine->command ? ", running " : "", machine->command ?: "");
}

void diff_fill(struct sections *sections, const struct diff *diff)
{
    if (diff->contributions.count > 1 && !isnan(diff_root_mean(diff, 0, 0) + diff_root_mean(diff, 1, 0)))
        add_contributions(sections, diff);
    add_rows(sections, diff);
}

void write_diff_table(const struct diff *diff, const struct view *view, struct strbuf *out)
{
    AUTO_SECTIONS struct sections sections = {.view = view};
    struct grid runs = {.arena = &sections.arena, .view = view};
    for (size_t side = 0; side < 2; side++)
        grid_note(&runs, INK_FAINT, diff_run_text(runs.arena, diff, side));
    grid_print(&runs, out);
    strbuf_putc(out, '\n');
    diff_fill(&sections, diff);
    sections_print(&sections, out);
}
