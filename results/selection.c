// SPDX-License-Identifier: GPL-2.0-only
#include "results/selection.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A column of --sort. A figure may have its event before it, as in CSV's heading: `instructions_self`. */
struct sort_column {
    const char *name;
    const struct field *of_row, *of_figures; /* neither for "name" and "ipc" */
    size_t event_length;                     /* of the event's name, at the start of the text */
};

static const struct field *field_named(const struct field *fields, const char *name)
{
    for (; fields->name; fields++)
        if (strcmp(fields->name, name) == 0)
            return fields;
    return NULL;
}

static struct sort_column parse_column(const char *text)
{
    if (!text || strcmp(text, "share") == 0)
        text = "total";
    if (strcmp(text, "name") == 0 || strcmp(text, "function") == 0)
        return (struct sort_column){.name = "name"};
    if (strcasecmp(text, "ipc") == 0)
        return (struct sort_column){.name = "ipc"};
    if (field_named(row_fields, text))
        return (struct sort_column){text, .of_row = field_named(row_fields, text)};
    for (const char *figure = text; *figure; figure++) {
        const struct field *field = field_named(figure_fields, figure);
        if (field && (figure == text || (figure > text + 1 && strchr("_.", figure[-1]))))
            return (struct sort_column){figure, .of_figures = field,
                                        .event_length = figure == text ? 0 : (size_t)(figure - text) - 1};
    }
    return (struct sort_column){"total", .of_figures = field_named(figure_fields, "total"), strlen(text)};
}

bool selection_is_given(const struct selection *selection)
{
    return selection->sort || selection->top || selection->has_min_share;
}

static bool lists_event(const char *events, const char *name, size_t length)
{
    for (const char *at = events; (at = memmem(at, strlen(at), name, length)); at++)
        if ((at == events || strchr(",{ ", at[-1])) && strchr(",}: ", at[length]))
            return true;
    return false;
}

struct error *selection_check(const struct selection *selection, enum result_kind kind, const char *events)
{
    const char *text = selection->sort;
    const struct sort_column column = parse_column(text);
    const bool has_event = !column.event_length || lists_event(events, text, column.event_length);
    if (kind == RESULT_PROFILE)
        return has_event
                   ? NULL
                   : error_hint(error_new("there is no column '%s' to sort by", text),
                                "use name, calls, total, self, mean, min, max, p50, p99, ipc, an event that "
                                "is counted, or both as in instructions_self");
    if (!text || strcmp(text, "samples") == 0 ||
        (has_event && (strcmp(column.name, "name") == 0 || strcmp(column.name, "total") == 0 ||
                       strcmp(column.name, "self") == 0)))
        return NULL;
    return error_hint(error_new("samples have no column '%s' to sort by", text),
                      "use name, share or samples");
}

/* -1 if the profile lacks it. */
static int sort_event(const struct selection *selection, const struct profile *profile)
{
    const size_t length = parse_column(selection->sort).event_length;
    AUTO_FREE char *name = length ? xstrndup(selection->sort, length) : NULL;
    return name ? profile_event_index(profile, name) : 0;
}

struct error *selection_check_profile(const struct selection *selection, const struct profile *profile)
{
    if (strcmp(selection_figure(selection), "ipc") == 0 &&
        (profile_event_index(profile, "cycles") < 0 || profile_event_index(profile, "instructions") < 0))
        return error_new("there is no IPC to sort by: it needs both cycles and instructions");
    return sort_event(selection, profile) < 0 ? selection_check(selection, RESULT_PROFILE, "") : NULL;
}

size_t selection_event(const struct selection *selection, const struct profile *profile)
{
    const int event = sort_event(selection, profile);
    return event < 0 ? 0 : (size_t)event;
}

const char *selection_figure(const struct selection *selection)
{
    return parse_column(selection->sort).name;
}

size_t selection_limit(const struct view *view, size_t count)
{
    const size_t limit = view->selection.top ?: view->selection.has_min_share ? 0 : view->rows;
    return limit && limit < count ? limit : count;
}

void selection_note_hidden(struct grid *grid, size_t shown, size_t count)
{
    const struct selection *selection = &grid->view->selection;
    if (shown < count)
        grid_note(grid, INK_FAINT,
                  arena_printf(grid->arena, "%s more %s hidden%s.", grid_count(grid, count - shown),
                               count - shown == 1 ? "row is" : "rows are",
                               selection->top || selection->has_min_share
                                   ? ""
                                   : ": a pipe or --min-share 0 shows all"));
}

struct ranked {
    size_t index;
    double value;      /* the greatest comes first */
    const char *label; /* only to sort by name */
};

typedef VEC(struct ranked) ranking;

static int compare_ranked(const void *first, const void *second)
{
    const struct ranked *a = first, *b = second;
    return (a->label ? strcmp(a->label, b->label) : ORDER(b->value, a->value)) ?: ORDER(a->index, b->index);
}

static void rank(ranking *rows, const struct view *view)
{
    if (rows->count && view->selection.sort)
        qsort(rows->items, rows->count, sizeof(*rows->items), compare_ranked);
    rows->count = selection_limit(view, rows->count);
}

static bool has_share(const struct view *view, uint64_t part, double whole)
{
    const double rounding = 1e-12;
    return (double)part >= view->selection.min_share * whole * (1 - rounding);
}

static string_vec notes_of_part(struct arena *arena, const string_vec *notes, size_t shown, size_t count)
{
    string_vec all = {0};
    VEC_EACH(note, notes)
        VEC_PUSH_IN(arena, &all, *note);
    VEC_PUSH_IN(arena, &all, arena_printf(arena, "only %zu of the run's %zu rows were kept", shown, count));
    return all;
}

/* What was not measured comes last. */
static double value_of(const struct profile *profile, const struct profile_row *row,
                       struct sort_column column, size_t event)
{
    const struct figures *figures = &row->figures[event];
    const struct field *field = column.of_figures;
    double ipc;
    if (column.of_row)
        return (double)field_count(row, column.of_row);
    if (!field)
        return profile_ipc(profile, row, &ipc) ? ipc : -INFINITY;
    if (!figures->measured || !field_is_known(figures, field))
        return -INFINITY;
    return field->is_real ? field_real(figures, field) : (double)field_count(figures, field);
}

#define COPY_ITEMS(arena, vec) \
    ((vec)->items =            \
         (vec)->count ? arena_copy(arena, (vec)->items, (vec)->count * sizeof(*(vec)->items)) : NULL)

static void renumber_rows(struct arena *arena, const ranking *rows, struct profile *profile)
{
    uint64_t *places = ARENA_ARRAY(arena, uint64_t, rows->count);
    for (size_t i = 0; i < rows->count; i++)
        places[rows->items[i].index] = i;
    COPY_ITEMS(arena, &profile->paths);
    COPY_ITEMS(arena, &profile->log);
    COPY_ITEMS(arena, &profile->slowest);
    VEC_EACH(path, &profile->paths)
        path->row = places[path->row];
    VEC_EACH(call, &profile->log)
        call->row = places[call->row];
    VEC_EACH(slow, &profile->slowest) {
        slow->call.row = places[slow->call.row];
        COPY_ITEMS(arena, &slow->callees);
        VEC_EACH(callee, &slow->callees)
            callee->row = places[callee->row];
    }
}

struct profile select_rows(struct arena *arena, const struct profile *profile, const struct view *view)
{
    struct profile selected = *profile;
    if (!view || (!view->rows && !selection_is_given(&view->selection)))
        return selected;
    const struct sort_column column = parse_column(view->selection.sort);
    const size_t event = selection_event(&view->selection, profile);
    const bool by_name = strcmp(column.name, "name") == 0, by_self = strcmp(column.name, "self") == 0;
    double whole = 0;
    VEC_EACH(row, &profile->rows)
        whole += (double)row->figures[event].self;
    ranking rows = {0};
    VEC_EACH(row, &profile->rows)
        if (has_share(view, by_self ? row->figures[event].self : row->figures[event].total, whole))
            VEC_PUSH_IN(arena, &rows,
                        {(size_t)(row - profile->rows.items), value_of(profile, row, column, event),
                         by_name ? row_label(arena, row) : NULL});
    rank(&rows, view);
    selected.rows = (__typeof__(selected.rows)){0};
    VEC_EACH(row, &rows)
        VEC_PUSH_IN(arena, &selected.rows, profile->rows.items[row->index]);
    if (rows.count == profile->rows.count) {
        renumber_rows(arena, &rows, &selected);
        return selected;
    }
    selected.paths.count = selected.log.count = selected.slowest.count = 0;
    selected.graph.root = NULL;
    selected.notes = notes_of_part(arena, &profile->notes, rows.count, profile->rows.count);
    return selected;
}

struct samples select_functions(struct arena *arena, const struct samples *samples, const struct view *view)
{
    struct samples selected = *samples;
    if (!view)
        return selected;
    const bool by_name = strcmp(selection_figure(&view->selection), "name") == 0,
               by_samples = view->selection.sort && strcmp(view->selection.sort, "samples") == 0;
    ranking rows = {0};
    VEC_EACH(function, &samples->functions)
        if (has_share(view, function->events, (double)samples->events))
            VEC_PUSH_IN(arena, &rows,
                        {(size_t)(function - samples->functions.items),
                         (double)(by_samples ? function->samples : function->events),
                         by_name ? sampled_label(arena, function) : NULL});
    rank(&rows, view);
    selected.functions = (__typeof__(selected.functions)){0};
    VEC_EACH(row, &rows)
        VEC_PUSH_IN(arena, &selected.functions, samples->functions.items[row->index]);
    if (rows.count < samples->functions.count) {
        selected.stacks.count = 0;
        selected.notes = notes_of_part(arena, &samples->notes, rows.count, samples->functions.count);
    }
    return selected;
}
