// SPDX-License-Identifier: GPL-2.0-only
/* The table: a row for each function, or with --tree for each call path. */
#include "results/derived.h"
#include "results/format.h"
#include "results/grid.h"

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

/* Deeper paths show their depth as a number, so that the name stays in sight. */
enum {
    DEEPEST_INDENT = 16
};

static void add_names(struct grid *grid, const struct profile *profile)
{
    bool keyed = false;
    grid_text_column(grid, "function", ALWAYS);
    VEC_EACH(row, &profile->rows) {
        grid_cell(grid, INK_PLAIN, row_function(grid->arena, row));
        keyed |= row->key.type != KEY_NONE;
    }
    if (!keyed)
        return;
    grid_text_column(grid, "key", ALWAYS);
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
        grid_cell(grid, INK_PLAIN, figures->measured ? grid_count(grid, field_count(figures, field)) : "-");
    }
}

static void add_mean(struct grid *grid, const struct profile *profile, size_t event, enum spare spare)
{
    grid_column(grid, profile->events.items[event], "mean", spare);
    VEC_EACH(row, &profile->rows) {
        const struct figures *figures = &row->figures[event];
        grid_cell(grid, INK_PLAIN, figures->measured ? grid_mean(grid, figures->mean) : "-");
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
    VEC_EACH(row, &profile->rows) {
        const struct figures *figures = &row->figures[0];
        if (figures->in_interrupts != FIELD_UNKNOWN && figures->in_interrupts > figures->total / 20 &&
            figures->in_interrupts > profile->rows.items[0].figures[0].total / 100)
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
        add_mean(grid, profile, i, i == 0 ? SPARE_MEAN : SPARE_LATER_MEAN);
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

static void add_path_names(struct grid *grid, const struct profile *profile)
{
    size_t *depths = ARENA_ARRAY(grid->arena, size_t, profile->paths.count);
    grid_text_column(grid, "function", ALWAYS);
    for (size_t i = 0; i < profile->paths.count; i++) {
        const struct call_path *path = &profile->paths.items[i];
        size_t depth = depths[i] = path->caller >= 0 ? depths[path->caller] + 1 : 0;
        const char *prefix = path->caller == CALLER_UNKNOWN ? "(callers not kept) "
                             : depth > DEEPEST_INDENT       ? arena_printf(grid->arena, "(%zu) ", depth)
                                                            : "";
        int indent = 2 * (depth > DEEPEST_INDENT ? DEEPEST_INDENT : (int)depth);
        grid_cell(grid, INK_PLAIN,
                  arena_printf(grid->arena, "%*s%s%s", indent, "", prefix,
                               row_label(grid->arena, &profile->rows.items[path->row])));
    }
}

static void add_path_figure(struct grid *grid, const struct profile *profile, size_t event, bool self,
                            enum spare spare)
{
    grid_column(grid, profile->events.items[event], self ? "self" : "total", spare);
    VEC_EACH(path, &profile->paths) {
        bool known = path->calls && profile->rows.items[path->row].figures[event].measured;
        grid_cell(grid, INK_PLAIN, known ? grid_count(grid, (self ? path->self : path->total)[event]) : "-");
    }
}

static void add_tree_columns(struct grid *grid, const struct profile *profile)
{
    add_path_names(grid, profile);
    grid_column(grid, "", "calls", ALWAYS);
    VEC_EACH(path, &profile->paths)
        grid_cell(grid, INK_PLAIN, grid_count(grid, path->calls));
    for (size_t i = 0; i < profile->events.count; i++)
        add_path_figure(grid, profile, i, false, i == 0 ? ALWAYS : SPARE_LATER_TOTAL);

    int cycles = profile_event_index(profile, "cycles"),
        instructions = profile_event_index(profile, "instructions");
    if (cycles >= 0 && instructions >= 0) {
        grid_column(grid, "", "IPC", ALWAYS);
        VEC_EACH(path, &profile->paths) {
            double row_ipc;
            bool known =
                path->total[cycles] && profile_ipc(profile, &profile->rows.items[path->row], &row_ipc);
            grid_cell(grid, INK_BOLD,
                      known
                          ? grid_ratio(grid, (double)path->total[instructions] / (double)path->total[cycles])
                          : "-");
        }
    }
    for (size_t i = 0; i < profile->events.count; i++)
        add_path_figure(grid, profile, i, true, i == 0 ? SPARE_SELF : SPARE_DETAIL);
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

static void add_notes(struct grid *grid, const struct profile *profile)
{
    VEC_EACH(row, &profile->rows) {
        bool one = row->unmeasured_inlines == 1;
        if (row->unmeasured_inlines && is_first_of_function(profile, row))
            grid_note(grid, INK_WARNING,
                      arena_printf(grid->arena, "%s is also inlined at %" PRIu64 " %s not measured.",
                                   row_function(grid->arena, row), row->unmeasured_inlines,
                                   one ? "site, which was" : "sites, which were"));
    }
    if (profile->raw)
        grid_note(grid, INK_FAINT, "Raw: the probes' own cost is left in.");
    if (profile->with_interrupts)
        grid_note(grid, INK_FAINT, "The work of interrupts is left in.");
    note_emulation(grid, &profile->machine);
}

void table_fill(struct grid *grid, const struct profile *profile)
{
    if (!profile->rows.count)
        grid_note(grid, INK_PLAIN, "No call was measured.");
    else if (grid->view->tree && profile->paths.count)
        add_tree_columns(grid, profile);
    else
        add_flat_columns(grid, profile);
    add_notes(grid, profile);
}

void write_table(const struct profile *profile, const struct view *view, struct strbuf *out)
{
    AUTO_SECTIONS struct sections sections = {.view = view};
    /* The script measures nothing. */
    if (!profile->events.count)
        return;
    table_fill(&sections_add(&sections, NULL)->grid, profile);
    slowest_fill(&sections, profile);
    sections_print(&sections, out);
}
