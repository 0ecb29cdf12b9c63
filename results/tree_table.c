// SPDX-License-Identifier: GPL-2.0-only
/* The table as a call tree. Its figures are those of the whole run, or in a graph of one call of the root. */
#include "results/format.h"
#include "results/tree_lines.h"

#include <math.h>

/* The order in which columns leave a narrow terminal, last first. */
enum spare {
    ALWAYS,
    SPARE_LATER_TOTAL,
    SPARE_SELF,
    SPARE_DETAIL,
};

enum {
    FIGURES_WIDTH = 38, /* what a graph's five columns usually take */
    NAME_WIDTH = 22,    /* what the indentation leaves to a name */
    DEEPEST_INDENT = 32,
};

struct tree_table {
    struct grid *grid;
    const struct profile *profile;
    struct tree_lines lines;
    double root_calls, *root_measured; /* by which figures are divided; 0 for the whole run's */
};

static const char *name_of(struct arena *arena, const struct tree_line *line)
{
    if (!line->row)
        return line->folded ? arena_printf(arena, "%zu more", line->folded) : "(callers not kept)";
    return arena_printf(arena, "%s%s", line->lacks_callers ? "(callers not kept) " : "",
                        row_label(arena, line->row));
}

/* Paths that are too deep to indent show their depth as a number, so that the name stays in sight. */
static void add_names(const struct tree_table *table)
{
    struct grid *grid = table->grid;
    const size_t width = grid->view->width, taken = FIGURES_WIDTH + NAME_WIDTH;
    const size_t room = !width ? DEEPEST_INDENT : width > taken ? width - taken : 0;
    size_t deepest = 0;
    VEC_EACH(line, &table->lines.all)
        deepest = line->depth > deepest ? line->depth : deepest;
    const size_t step = width && 2 * deepest > room ? 1 : 2, number_width = sizeof("(99)");
    const size_t levels =
        (width && deepest > room && room > number_width ? room - number_width : room) / step;
    grid_text_column(grid, "function", ALWAYS)->keeps_width = table->profile->graph.root != NULL;
    VEC_EACH(line, &table->lines.all)
        grid_cell(grid, line->row ? INK_PLAIN : INK_FAINT,
                  arena_printf(grid->arena, "%*s%s%s",
                               (int)(step * (line->depth > levels ? levels : line->depth)), "",
                               line->depth > levels ? arena_printf(grid->arena, "(%zu) ", line->depth) : "",
                               name_of(grid->arena, line)));
}

static bool is_measured(const struct tree_table *table, const struct tree_line *line, size_t event)
{
    if (table->root_calls && !table->root_measured[event])
        return false;
    return line->calls && (line->row ? line->row->figures[event].measured : line->total[event]);
}

static void add_calls(const struct tree_table *table)
{
    grid_column(table->grid, "", "calls", ALWAYS);
    VEC_EACH(line, &table->lines.all)
        grid_cell(table->grid, INK_PLAIN,
                  table->root_calls ? grid_average(table->grid, (double)line->calls / table->root_calls)
                                    : grid_count(table->grid, line->calls));
}

static void add_figure(const struct tree_table *table, const char *group, size_t event, bool self,
                       enum spare spare)
{
    struct grid *grid = table->grid;
    grid_column(grid, group, self ? "self" : "total", spare);
    VEC_EACH(line, &table->lines.all) {
        const uint64_t cost = (self ? line->self : line->total)[event];
        grid_cell(grid, INK_PLAIN,
                  !is_measured(table, line, event) ? "-"
                  : table->root_calls ? grid_average(grid, (double)cost / table->root_measured[event])
                                      : grid_count(grid, cost));
    }
}

static void add_ipc(const struct tree_table *table)
{
    const struct profile *profile = table->profile;
    const int cycles = profile_event_index(profile, "cycles"),
              instructions = profile_event_index(profile, "instructions");
    if (cycles < 0 || instructions < 0)
        return;
    grid_column(table->grid, "", "IPC", ALWAYS);
    VEC_EACH(line, &table->lines.all) {
        double ipc;
        const bool known =
            line->total[cycles] && profile_ipc(profile, line->row ?: profile->rows.items, &ipc);
        grid_cell(
            table->grid, INK_BOLD,
            known ? grid_ratio(table->grid, (double)line->total[instructions] / (double)line->total[cycles])
                  : "-");
    }
}

static void add_run_columns(const struct tree_table *table)
{
    const string_vec *events = &table->profile->events;
    for (size_t i = 0; i < events->count; i++)
        add_figure(table, events->items[i], i, false, i == table->lines.event ? ALWAYS : SPARE_LATER_TOTAL);
    add_ipc(table);
    for (size_t i = 0; i < events->count; i++)
        add_figure(table, events->items[i], i, true, i == table->lines.event ? SPARE_SELF : SPARE_DETAIL);
}

static void add_graph_columns(const struct tree_table *table)
{
    const string_vec *events = &table->profile->events;
    const size_t event = table->lines.event;
    add_figure(table, "", event, false, ALWAYS);
    add_figure(table, "", event, true, ALWAYS);
    add_ipc(table);
    grid_column(table->grid, "", "share", ALWAYS);
    VEC_EACH(line, &table->lines.all)
        grid_cell(table->grid, INK_PLAIN,
                  is_measured(table, line, event)
                      ? grid_share(table->grid, line->total[event], (uint64_t)fmin(table->lines.whole, 1e19))
                      : "-");
    for (size_t i = 0; i < events->count; i++)
        if (i != event)
            add_figure(table, events->items[i], i, false, SPARE_LATER_TOTAL);
    table->grid->hides_quietly = true;
}

static const char *graph_title(const struct tree_table *table)
{
    struct grid *grid = table->grid;
    const char *root = table->profile->graph.root, *event = table->profile->events.items[table->lines.event];
    if (!table->root_calls)
        return arena_printf(grid->arena, "No call of %s ended. All that ran under it, in %s:", root, event);
    return arena_printf(grid->arena, "One call of %s, in %s%s:", root, event,
                        table->root_calls > 1 ? arena_printf(grid->arena, " (the mean of %s)",
                                                             grid_average(grid, table->root_calls))
                                              : "");
}

/* The table of functions has columns for these. */
static void note_lost_calls(struct grid *grid, const struct profile *profile)
{
    uint64_t missed = 0, unmeasured = 0, unfinished = 0;
    VEC_EACH(row, &profile->rows) {
        missed += row->missed;
        unmeasured += row->unmeasured;
        unfinished += row->unfinished;
    }
    if (missed || unmeasured || unfinished)
        grid_note(grid, INK_WARNING,
                  arena_printf(
                      grid->arena, "Calls without a cost here: %s missed, %s unmeasured, %s unfinished.",
                      grid_count(grid, missed), grid_count(grid, unmeasured), grid_count(grid, unfinished)));
}

void tree_fill(struct section *section, const struct profile *profile)
{
    struct grid *grid = &section->grid;
    struct tree_table table = {grid, profile, tree_lines_of(grid->arena, profile, &grid->view->selection),
                               .root_measured = ARENA_ARRAY(grid->arena, double, profile->events.count)};
    VEC_EACH(path, &profile->paths) {
        if (!profile->graph.root || path->caller != CALLER_NONE)
            continue;
        table.root_calls += (double)path->calls;
        for (size_t i = 0; i < profile->events.count; i++)
            table.root_measured[i] += path_measured_calls(profile, path, i);
    }
    add_names(&table);
    add_calls(&table);
    if (profile->graph.root) {
        section->title = graph_title(&table);
        add_graph_columns(&table);
    } else {
        add_run_columns(&table);
    }
    if (table.lines.folded_paths)
        grid_note(grid, INK_FAINT,
                  arena_printf(grid->arena, "%s smaller %s folded: --min-share 0 shows all.",
                               grid_count(grid, table.lines.folded_paths),
                               table.lines.folded_paths == 1 ? "path is" : "paths are"));
    if (table.lines.is_cut)
        grid_note(grid, INK_FAINT, "What lies below --depth is in its caller's self.");
    note_lost_calls(grid, profile);
}
