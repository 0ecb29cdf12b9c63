// SPDX-License-Identifier: GPL-2.0-only
/* The table with a row for each function. */
#include "results/derived.h"
#include "results/format.h"
#include "results/grid.h"
#include "results/selection.h"

#include <inttypes.h>
#include <string.h>

/* The order in which columns leave a narrow terminal, last first. */
enum spare {
    ALWAYS,
    SPARE_INTERRUPTS,
    SPARE_DERIVED,
    SPARE_MEAN,
    SPARE_LATER_TOTAL,
    SPARE_SELF,
    SPARE_LATER_MEAN,
    SPARE_TAIL,
    SPARE_EXTREME,
    SPARE_DETAIL,
};

enum {
    GRAPH_WIDTH = 80
};

static void add_names(struct grid *grid, const struct profile *profile)
{
    bool keyed = false;
    grid_text_column(grid, "function", ALWAYS)->keeps_end = true;
    VEC_EACH(row, &profile->rows) {
        grid_cell(grid, INK_PLAIN, row_function(grid->arena, row));
        keyed |= row->key.type != KEY_NONE;
    }
    if (!keyed)
        return;
    /* The end of a path is what tells it from the others. */
    grid_text_column(grid, profile->split ?: "key", ALWAYS)->is_whole =
        profile->split && strcmp(profile->split, "cgroup") == 0;
    VEC_EACH(row, &profile->rows) {
        const char *key = row_key_text(grid->arena, row);
        grid_cell(grid, INK_PLAIN, *key ? key : row->key.type == KEY_NONE ? "-" : "\"\"");
    }
}

#define ROW_FIELD(member) (&(struct field)FIELD_COUNT(profile_row, member))
#define FIGURE_FIELD(member) (&(struct field)FIELD_COUNT(figures, member))

static void add_counts(struct grid *grid, const struct profile *profile, const struct field *field,
                       enum ink ink, enum spare spare)
{
    grid_column(grid, "", field->name, spare);
    VEC_EACH(row, &profile->rows)
        grid_cell(grid, field_count(row, field) ? ink : INK_FAINT, grid_count(grid, field_count(row, field)));
}

static void add_counts_if_any(struct grid *grid, const struct profile *profile, const struct field *field,
                              enum ink ink, enum spare spare)
{
    bool any = false;
    VEC_EACH(row, &profile->rows)
        any |= field_count(row, field) != 0;
    if (any)
        add_counts(grid, profile, field, ink, spare);
}

static void add_figure(struct grid *grid, const struct profile *profile, size_t event,
                       const struct field *field, enum spare spare)
{
    grid_column(grid, profile->events.items[event], field->name, spare);
    VEC_EACH(row, &profile->rows) {
        const struct figures *figures = &row->figures[event];
        grid_cell(grid, INK_PLAIN,
                  !figures->measured || !field_is_known(figures, field) ? "-"
                  : field->is_real ? grid_mean(grid, field_real(figures, field))
                                   : grid_count(grid, field_count(figures, field)));
    }
}

static void add_derived(struct grid *grid, const struct profile *profile)
{
    derived_vec all = derived_figures(grid->arena, profile);
    VEC_EACH(derived, &all) {
        grid_column(grid, derived->group, derived->title, *derived->group ? SPARE_DERIVED : ALWAYS);
        VEC_EACH(row, &profile->rows) {
            double value;
            grid_cell(grid, INK_BOLD,
                      derived_value(profile, row, derived, &value) ? grid_ratio(grid, value) : "-");
        }
    }
}

static bool row_within_noise(const struct profile *profile, const struct profile_row *row)
{
    for (size_t i = 0; i < profile->events.count; i++)
        if (figures_within_noise(&row->figures[i]))
            return true;
    return false;
}

static void add_noise_marks(struct grid *grid, const struct profile *profile)
{
    bool any = false;
    VEC_EACH(row, &profile->rows)
        any |= row_within_noise(profile, row);
    if (!any)
        return;
    grid_column(grid, "", "", ALWAYS);
    VEC_EACH(row, &profile->rows)
        grid_cell(grid, INK_WARNING, row_within_noise(profile, row) ? "~" : "");
    grid_note(grid, INK_WARNING, "~ The mean is within the noise of the probes' calibration.");
}

/* A twentieth of a row, unless that is lost beside the most costly row: any call may meet a tick. */
static bool interrupts_matter(const struct profile *profile)
{
    uint64_t most = 0;
    VEC_EACH(row, &profile->rows)
        most = row->figures[0].total > most ? row->figures[0].total : most;
    VEC_EACH(row, &profile->rows) {
        const struct figures *figures = &row->figures[0];
        if (figures->in_interrupts != FIELD_UNKNOWN && figures->in_interrupts > figures->total / 20 &&
            figures->in_interrupts > most / 100)
            return true;
    }
    return false;
}

static void add_flat_columns(struct grid *grid, const struct profile *profile)
{
    bool nested = false;
    VEC_EACH(row, &profile->rows)
        nested |= row->figures[0].self != row->figures[0].total;

    add_names(grid, profile);
    add_counts(grid, profile, ROW_FIELD(calls), INK_PLAIN, ALWAYS);
    for (size_t i = 0; i < profile->events.count; i++)
        add_figure(grid, profile, i, FIGURE_FIELD(total), i < 2 ? ALWAYS : SPARE_LATER_TOTAL);
    add_derived(grid, profile);
    if (interrupts_matter(profile))
        add_figure(grid, profile, 0, FIGURE_FIELD(in_interrupts), SPARE_INTERRUPTS);
    if (nested)
        add_figure(grid, profile, 0, FIGURE_FIELD(self), SPARE_SELF);
    for (size_t i = 0; i < profile->events.count; i++)
        add_figure(grid, profile, i, &(struct field)FIELD_REAL(figures, mean),
                   i == 0 ? SPARE_MEAN : SPARE_LATER_MEAN);
    add_figure(grid, profile, 0, FIGURE_FIELD(min), SPARE_EXTREME);
    add_figure(grid, profile, 0, FIGURE_FIELD(p50), SPARE_TAIL);
    add_figure(grid, profile, 0, FIGURE_FIELD(p99), SPARE_TAIL);
    add_figure(grid, profile, 0, FIGURE_FIELD(max), SPARE_EXTREME);
    add_counts_if_any(grid, profile, ROW_FIELD(switches), INK_PLAIN, SPARE_DETAIL);
    add_counts_if_any(grid, profile, ROW_FIELD(missed), INK_WARNING, ALWAYS);
    add_counts_if_any(grid, profile, ROW_FIELD(unmeasured), INK_WARNING, ALWAYS);
    add_counts_if_any(grid, profile, ROW_FIELD(unfinished), INK_WARNING, ALWAYS);
    add_counts_if_any(grid, profile, ROW_FIELD(unselected), INK_PLAIN, SPARE_DETAIL);
    add_noise_marks(grid, profile);
}

void title_interval(struct section *section, const struct interval *interval)
{
    struct arena *arena = section->grid.arena;
    if (!interval->number && !section->grid.view->has_intervals)
        return;
    const char *part = interval->number ? arena_printf(arena, "Interval %" PRIu64 ", %s.", interval->number,
                                                       interval_text(arena, interval))
                                        : "The whole run.";
    section->title = section->title ? arena_printf(arena, "%s %s", part, section->title) : part;
}

void note_emulation(struct grid *grid, const struct machine_facts *machine)
{
    if (machine->emulated)
        grid_note(grid, INK_FAINT,
                  arena_printf(grid->arena,
                               "Measured on an emulated %s CPU: cycles and times are not real hardware's.",
                               machine->arch));
}

/* With keys, one function has several rows. */
static bool is_first_of_function(const struct profile *profile, const struct profile_row *row)
{
    for (const struct profile_row *earlier = profile->rows.items; earlier < row; earlier++)
        if (strcmp(earlier->name, row->name) == 0 && strcmp(earlier->module, row->module) == 0 &&
            earlier->instance == row->instance)
            return false;
    return true;
}

static void note_inlines(struct grid *grid, const struct profile *profile)
{
    VEC_EACH(row, &profile->rows) {
        bool one = row->unmeasured_inlines == 1;
        if (row->unmeasured_inlines && is_first_of_function(profile, row))
            grid_note(grid, INK_WARNING,
                      arena_printf(grid->arena, "%s is also inlined at %" PRIu64 " %s not measured.",
                                   row_function(grid->arena, row), row->unmeasured_inlines,
                                   one ? "site, which was" : "sites, which were"));
    }
}

static void add_notes(struct grid *grid, const struct profile *profile)
{
    /* These are said once, of the whole run. */
    if (profile->interval.number)
        return;
    if (profile->graph.unprobed)
        grid_note(grid, INK_WARNING,
                  arena_printf(grid->arena, "%s %s not be probed: any cost there is in the caller's self.",
                               grid_count(grid, profile->graph.unprobed),
                               profile->graph.unprobed == 1 ? "function could" : "functions could"));
    if (profile->raw)
        grid_note(grid, INK_FAINT, "Raw: the probes' own cost is left in.");
    if (profile->with_interrupts)
        grid_note(grid, INK_FAINT, "The work of interrupts is left in.");
    note_emulation(grid, &profile->machine);
}

/* The column that orders the rows must be in sight. */
static void show_sorted_column(struct grid *grid, const struct profile *profile)
{
    const struct selection *selection = &grid->view->selection;
    const char *figure = selection_figure(selection);
    const size_t event = selection_event(selection, profile);
    VEC_EACH(column, &grid->columns) {
        if (strcmp(column->title, figure) == 0 &&
            (!*column->group || strcmp(column->group, profile->events.items[event]) == 0)) {
            column->spare = ALWAYS;
            return;
        }
    }
    for (const struct field *field = row_fields; field->name; field++)
        if (strcmp(field->name, figure) == 0)
            add_counts(grid, profile, field, INK_PLAIN, ALWAYS);
    for (const struct field *field = figure_fields; field->name; field++)
        if (strcmp(field->name, figure) == 0)
            add_figure(grid, profile, event, field, ALWAYS);
}

static void note_emptiness(struct grid *grid, const struct profile *profile)
{
    const string_vec *probed = &profile->uncalled;
    grid_note(grid, INK_PLAIN, "No call was measured.");
    if (!probed->count || profile->interval.number)
        return;
    const char *functions = probed->count == 1
                                ? probed->items[0]
                                : arena_printf(grid->arena, "any of the %s functions that were probed",
                                               grid_count(grid, probed->count));
    grid_note(grid, INK_PLAIN,
              arena_printf(grid->arena, "The tasks that were measured did not reach %s. %s", functions,
                           profile->cgroup ? "Without --cgroup, --by cgroup shows which cgroups do."
                           : profile->machine.command ? "If another task does the work for the command, add "
                                                        "-a. 'pmtap sample' shows which functions do run."
                           : profile->machine.emulated
                               ? "A guest is idle unless you give it a command, after --."
                               : "Measure for longer, or see with 'pmtap sample' which functions do run."));
}

void table_fill(struct grid *grid, const struct profile *profile)
{
    const struct profile selected = select_rows(grid->arena, profile, grid->view);
    if (!profile->rows.count)
        note_emptiness(grid, profile);
    if (selected.rows.count)
        add_flat_columns(grid, &selected);
    if (selected.rows.count && grid->view->selection.sort)
        show_sorted_column(grid, &selected);
    selection_note_hidden(grid, selected.rows.count, profile->rows.count);
    /* In a graph, an inlined copy is measured as a part of its caller. */
    if (!profile->graph.root && !profile->interval.number)
        note_inlines(grid, &selected);
    add_notes(grid, profile);
}

static bool shows_tree(const struct profile *profile, const struct view *view)
{
    return profile->paths.count &&
           (view->tree || (!view->selection.sort && (profile->graph.root || view->selection.depth)));
}

void write_table(const struct profile *profile, const struct view *view, struct strbuf *out)
{
    struct view fitted = *view;
    AUTO_SECTIONS struct sections sections = {.view = &fitted};
    /* The script measures nothing. */
    if (!profile->events.count)
        return;
    struct section *section = sections_add(&sections, NULL);
    if (shows_tree(profile, view)) {
        /* A graph is read by people, even from a file or a pager. */
        if (profile->graph.root && !view->width)
            fitted.width = GRAPH_WIDTH;
        tree_fill(section, profile);
        if (!profile->graph.root)
            note_inlines(&section->grid, profile);
        add_notes(&section->grid, profile);
    } else {
        table_fill(&section->grid, profile);
    }
    title_interval(section, &profile->interval);
    slowest_fill(&sections, profile);
    sections_print(&sections, out);
}
