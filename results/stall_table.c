// SPDX-License-Identifier: GPL-2.0-only
/* A stall as tables: the path to the culprit, and its code. */
#include "results/format.h"

static const char *verdict_text(const struct grid *grid, const struct stall *stall)
{
    static const char *const causes[] = {[STALL_WORKING] = "Its time goes in plain work.",
                                         [STALL_SLEEPING] =
                                             "Most of its time is spent asleep, or waiting for a CPU.",
                                         [STALL_INTERRUPTED] = "Most of its time goes to interrupts."};
    const struct stall_step *culprit = stall_culprit(stall);
    if (culprit)
        return arena_printf(grid->arena, "%s stalls at %s%s%s%s.", stall->function,
                            stall_step_text(grid->arena, culprit), culprit->file ? " (" : "",
                            source_text(grid->arena, culprit->file, culprit->line), culprit->file ? ")" : "");
    if (stall->verdict == STALL_NO_CALLS || stall->verdict == STALL_FOUND)
        return arena_printf(grid->arena, "No call of %s was measured.", stall->function);
    return arena_printf(grid->arena, "No stall was found in %s. %s", stall->function, causes[stall->verdict]);
}

static void add_path(struct grid *grid, const struct stall *stall)
{
    grid_text_column(grid, "path", 0);
    int indent = 0;
    VEC_EACH(step, &stall->path) {
        grid_cell(grid, step == stall_culprit(stall) ? INK_BAD : INK_PLAIN,
                  arena_printf(grid->arena, "%*s%s", indent, "", stall_step_text(grid->arena, step)));
        indent += indent < 40 ? 2 : 0;
    }
    grid_column(grid, "", "calls", 0);
    VEC_EACH(step, &stall->path)
        grid_cell(grid, INK_PLAIN, grid_count(grid, step->calls));
    for (size_t i = 0; i < stall->events.count; i++) {
        grid_column(grid, stall->events.items[i], "per call", i < 2 ? 0 : 1);
        VEC_EACH(step, &stall->path)
            grid_cell(grid, INK_PLAIN, grid_count(grid, step->counts[i]));
    }
    grid_column(grid, "", stall_has_ipc(stall) ? "IPC" : "ratio", 0);
    VEC_EACH(step, &stall->path)
        grid_cell(grid, INK_BOLD,
                  step->counts[0] ? grid_ratio(grid, (double)step->counts[1] / (double)step->counts[0])
                                  : "-");
}

static void add_times(struct grid *grid, const struct stall *stall)
{
    const struct stall_times *times = &stall->times;
    const uint64_t all = times->running_ns + times->sleeping_ns + times->interrupted_ns;
    if (!stall->calls || !all)
        return;
    grid_note(grid, INK_PLAIN,
              arena_printf(
                  grid->arena, "%s call%s took %s us on average: %s on a CPU, %s off it, %s in interrupts.",
                  grid_count(grid, stall->calls), stall->calls == 1 ? "" : "s",
                  grid_mean(grid, (double)all / (double)stall->calls / 1000),
                  grid_share(grid, times->running_ns, all), grid_share(grid, times->sleeping_ns, all),
                  grid_share(grid, times->interrupted_ns, all)));
    if (stall_culprit(stall))
        grid_note(grid, INK_FAINT,
                  stall->path.items[0].is_stalled ? "The path's figures are of the calls that stalled."
                                                  : "The culprit's figures are of the calls that stalled.");
}

static void add_listing(struct grid *grid, const struct stall *stall, const struct stall_step *culprit)
{
    enum ink *inks = ARENA_ARRAY(grid->arena, enum ink, stall->listing.count), *ink = inks;
    grid_column(grid, "", "", 0);
    VEC_EACH(instruction, &stall->listing) {
        *ink = instruction->offset >= culprit->first_offset && instruction->offset <= culprit->last_offset
                   ? INK_BAD
                   : INK_PLAIN;
        if (listing_skips(&stall->listing, instruction))
            grid_cell(grid, INK_PLAIN, "");
        grid_cell(grid, *ink, *ink == INK_BAD ? "=>" : "");
        ink++;
    }
    listing_fill(grid, &stall->listing, inks);
}

void stall_fill(struct sections *sections, const struct stall *stall)
{
    struct section *section = sections_add(sections, NULL);
    section->title = verdict_text(&section->grid, stall);
    if (stall->path.count)
        add_path(&section->grid, stall);
    add_times(&section->grid, stall);
    const struct stall_step *culprit = stall_culprit(stall);
    if (culprit && stall->listing.count) {
        section = sections_add(
            sections, arena_printf(&sections->arena, "In %s:",
                                   function_label(&sections->arena, culprit->module, culprit->function, 0)));
        add_listing(&section->grid, stall, culprit);
    }
    note_emulation(&section->grid, &stall->machine);
}

void write_stall_table(const struct stall *stall, const struct view *view, struct strbuf *out)
{
    AUTO_SECTIONS struct sections sections = {.view = view};
    stall_fill(&sections, stall);
    sections_print(&sections, out);
}
