// SPDX-License-Identifier: GPL-2.0-only
/* The table of the most costly calls, each followed by its measured callees. */
#include "results/format.h"

#include <inttypes.h>
#include <string.h>

enum {
    DEEPEST_INDENT = 16,
    DETAILS_ON_TERMINAL = 10,
};

struct line {
    const struct slow_call *slow;
    const struct logged_call *call;
};

typedef VEC(struct line) line_vec;

static bool is_callee(const struct line *line)
{
    return line->call != &line->slow->call;
}

static void add_names(struct grid *grid, const struct profile *profile, const line_vec *lines)
{
    grid_text_column(grid, "function", 0)->keeps_width = true;
    VEC_EACH(line, lines) {
        uint64_t depth = is_callee(line) ? line->call->depth : 0;
        grid_cell(grid, is_callee(line) ? INK_PLAIN : INK_BOLD,
                  arena_printf(grid->arena, "%*s%s",
                               2 * (int)(depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT), "",
                               row_label(grid->arena, &profile->rows.items[line->call->row])));
    }
}

static void add_counters(struct grid *grid, const struct profile *profile, const line_vec *lines)
{
    for (size_t i = 0; i < profile->events.count; i++) {
        grid_column(grid, "", profile->events.items[i], i < 2 ? 0 : 2);
        VEC_EACH(line, lines)
            grid_cell(grid, INK_PLAIN,
                      line->call->missing >> i & 1 ? "-" : grid_count(grid, line->call->values[i]));
    }
    const int cycles = profile_event_index(profile, "cycles"),
              instructions = profile_event_index(profile, "instructions");
    if (cycles < 0 || instructions < 0)
        return;
    grid_column(grid, "", "IPC", 0);
    VEC_EACH(line, lines) {
        const uint64_t *values = line->call->values;
        grid_cell(grid, INK_BOLD,
                  values[cycles] && !line->call->missing
                      ? grid_ratio(grid, (double)values[instructions] / (double)values[cycles])
                      : "-");
    }
}

static void add_times_and_tasks(struct grid *grid, const line_vec *lines)
{
    grid_column(grid, "", "took us", 1);
    VEC_EACH(line, lines)
        grid_cell(grid, INK_PLAIN,
                  line->call->missing & 1 ? "-" : grid_mean(grid, (double)line->call->duration_ns / 1e3));
    grid_column(grid, "", "at s", 1);
    VEC_EACH(line, lines)
        grid_cell(grid, INK_FAINT,
                  is_callee(line)
                      ? arena_printf(grid->arena, "+%.6f",
                                     (double)(line->call->start_ns - line->slow->call.start_ns) / 1e9)
                      : arena_printf(grid->arena, "%.6f", (double)line->call->start_ns / 1e9));
    grid_column(grid, "", "cpu", 3);
    VEC_EACH(line, lines)
        grid_cell(grid, INK_FAINT,
                  is_callee(line) ? "" : arena_printf(grid->arena, "%" PRIu64, line->call->cpu));
    grid_text_column(grid, "task", 0);
    VEC_EACH(line, lines)
        grid_cell(grid, INK_PLAIN,
                  is_callee(line) ? ""
                  : !line->call->tid
                      ? "(interrupt or idle)"
                      : arena_printf(grid->arena, "%s/%" PRIu64, line->slow->task, line->call->tid));
}

static const char *call_text(struct arena *arena, const struct profile *profile, const struct slow_call *slow)
{
    AUTO_STRBUF struct strbuf text = {0};
    VEC_EACH(argument, &slow->arguments)
        strbuf_printf(&text, "%s%s=%s", text.length ? ", " : "", argument->name, argument->text);
    return arena_printf(arena, "%s(%s)%s%s%s%s", row_function(arena, &profile->rows.items[slow->call.row]),
                        strbuf_text(&text), slow->result.text ? " = " : "", slow->result.text ?: "",
                        slow->error ? " " : "", slow->error ?: "");
}

/* The first frame is the function's own. */
static const char *callers_text(struct arena *arena, const struct slow_call *slow)
{
    AUTO_STRBUF struct strbuf text = {0};
    for (size_t i = 1; i < slow->stack.count; i++)
        strbuf_printf(&text, "%s%s", text.length ? " < " : "", slow->stack.items[i]);
    return arena_strdup(arena, strbuf_text(&text));
}

static void add_details(struct sections *sections, const struct profile *profile)
{
    struct grid *grid = &sections_add(sections, "Their arguments, results and callers:")->grid;
    const size_t count = profile->slowest.count,
                 shown = sections->view->rows && count > DETAILS_ON_TERMINAL ? DETAILS_ON_TERMINAL : count;
    const char *last_callers = "";
    for (size_t i = 0; i < shown; i++) {
        const struct slow_call *slow = &profile->slowest.items[i];
        const char *callers = callers_text(grid->arena, slow);
        grid_note(grid, INK_PLAIN,
                  arena_printf(grid->arena, "%zu. %s", i + 1, call_text(grid->arena, profile, slow)));
        if (*callers)
            grid_note(grid, INK_FAINT,
                      arena_printf(grid->arena, "   from %s",
                                   strcmp(callers, last_callers) == 0 ? "the same callers" : callers));
        last_callers = callers;
    }
    if (shown < count)
        grid_note(grid, INK_FAINT,
                  arena_printf(grid->arena, "A pipe shows those of the other %zu.", count - shown));
}

void slowest_fill(struct sections *sections, const struct profile *profile)
{
    if (!profile->slowest.count || !profile->events.count)
        return;
    struct grid *grid =
        &sections_add(sections, arena_printf(&sections->arena,
                                             "The calls with the most %s, and their measured callees:",
                                             profile->events.items[0]))
             ->grid;
    line_vec lines = {0};
    uint64_t omitted = 0;
    VEC_EACH(slow, &profile->slowest) {
        VEC_PUSH_IN(grid->arena, &lines, (struct line){slow, &slow->call});
        VEC_EACH(callee, &slow->callees)
            VEC_PUSH_IN(grid->arena, &lines, (struct line){slow, callee});
        omitted += slow->omitted;
    }
    add_names(grid, profile, &lines);
    add_counters(grid, profile, &lines);
    add_times_and_tasks(grid, &lines);
    if (omitted)
        grid_note(grid, INK_FAINT,
                  arena_printf(grid->arena, "%s cheaper callees are not shown.", grid_count(grid, omitted)));
    bool has_slept = false;
    VEC_EACH(row, &profile->rows)
        has_slept |= row->switches != 0;
    const char *event = profile->events.items[0];
    if (has_slept && strcmp(event, "wall-ns") != 0 && strcmp(event, "offcpu-ns") != 0)
        grid_note(grid, INK_FAINT,
                  "Some calls slept. To find those that waited longest, use --events wall-ns.");
    /* An old result has none. */
    if (profile->slowest.items[0].stack.count)
        add_details(sections, profile);
}
