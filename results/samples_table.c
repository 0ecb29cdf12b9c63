// SPDX-License-Identifier: GPL-2.0-only
/* Samples as tables: the functions, their hot code, and any loads and branches. */
#include "results/format.h"
#include "results/selection.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    LISTED_FUNCTIONS = 5,
    LISTED_PERCENT = 2, /* the least share of a function whose code is shown */
    HOT_PERCENT = 5,
};

static size_t rows_to_show(struct grid *grid, size_t count)
{
    const size_t shown = selection_limit(grid->view, count);
    selection_note_hidden(grid, shown, count);
    return shown;
}

#define EACH_SHOWN(item, vec, shown) \
    for (__auto_type item = (vec)->items; item && item < (vec)->items + (shown); item++)

static const char *heading_of(struct arena *arena, const struct samples *samples, const struct grid *grid)
{
    static const char *const precisions[] = {"A sample may land some instructions after its event.",
                                             "A sample lands one instruction after its event.",
                                             "A sample lands on the instruction of its event."};
    AUTO_STRBUF struct strbuf text = {0};
    strbuf_printf(&text, "%s sample%s of %s", grid_count(grid, samples->samples),
                  samples->samples == 1 ? "" : "s", samples->event);
    VEC_EACH(name, &samples->within)
        strbuf_printf(&text, "%s%s", name == samples->within.items ? " inside " : ", ", *name);
    if (samples->within.count)
        strbuf_printf(&text, " (of %s)", grid_count(grid, samples->all_samples));
    if (samples->hz)
        strbuf_printf(&text, ", at %s a second.", grid_count(grid, samples->hz));
    else
        strbuf_printf(&text, ", one in %s.", grid_count(grid, samples->period));
    return arena_printf(
        arena, "%s Precision %" PRIu64 ". %s", text.data, samples->precise,
        strstr(samples->event, "faults") ? "" : precisions[samples->precise < 2 ? samples->precise : 2]);
}

static void add_functions(struct sections *sections, const struct samples *samples)
{
    struct section *section = sections_add(sections, NULL);
    struct grid *grid = &section->grid;
    section->title = heading_of(grid->arena, samples, grid);
    title_interval(section, &samples->interval);
    section->is_sortable = true;
    const struct samples selected = select_functions(grid->arena, samples, grid->view);
    selection_note_hidden(grid, selected.functions.count, samples->functions.count);
    if (!samples->samples && !samples->interval.number)
        grid_note(grid, INK_PLAIN,
                  samples->all_samples
                      ? "No sample fell there. 'pmtap stat' tells whether it is called at all, and -a "
                        "samples every task."
                      : "The measured tasks had too few events for a sample. Run them for longer, raise --hz "
                        "or lower --period, or add -a to sample every task.");
    if (!selected.functions.count)
        return;
    grid_column(grid, "", "share", 0);
    VEC_EACH(function, &selected.functions)
        grid_cell(grid, INK_BOLD, grid_share(grid, function->events, samples->events));
    grid_column(grid, "", "samples", 0);
    VEC_EACH(function, &selected.functions)
        grid_cell(grid, INK_PLAIN, grid_count(grid, function->samples));
    grid_column(grid, "", samples->event, 1);
    VEC_EACH(function, &selected.functions)
        grid_cell(grid, INK_PLAIN, grid_count(grid, function->events));
    grid_text_column(grid, "function", 0)->keeps_end = true;
    VEC_EACH(function, &selected.functions)
        grid_cell(grid, INK_PLAIN,
                  function_label(grid->arena, function->module, function->name, function->instance));
    if (!samples->split)
        return;
    grid_text_column(grid, samples->split, 0)->is_whole = strcmp(samples->split, "cgroup") == 0;
    VEC_EACH(function, &selected.functions)
        grid_cell(grid, INK_PLAIN, row_key_text(grid->arena, &(struct profile_row){.key = function->key}));
}

static void add_code(struct sections *sections, const struct sampled_function *function)
{
    const char *label = sampled_label(&sections->arena, function);
    struct grid *grid =
        &sections_add(sections, arena_printf(&sections->arena, "%s, with shares of its own samples:", label))
             ->grid;
    enum ink *inks = ARENA_ARRAY(grid->arena, enum ink, function->instructions.count), *ink = inks;
    grid_column(grid, "", "share", 0);
    VEC_EACH(instruction, &function->instructions) {
        if (listing_skips(&function->instructions, instruction))
            grid_cell(grid, INK_PLAIN, "");
        *ink = instruction->events && instruction->events >= function->events / (100 / HOT_PERCENT)
                   ? INK_BAD
                   : INK_PLAIN;
        grid_cell(grid, *ink++,
                  instruction->samples ? grid_share(grid, instruction->events, function->events) : "");
    }
    listing_fill(grid, &function->instructions, inks);
}

static void add_loads(struct sections *sections, const struct samples *samples)
{
    struct section *section = sections_add(sections, samples->loads.count ? "Loads, by their total latency:"
                                                                          : "No sample had a data address.");
    struct grid *grid = &section->grid;
    section->is_sortable = true;
    const size_t shown = rows_to_show(grid, samples->loads.count);
    bool has_latency = false, has_level = false;
    VEC_EACH(load, &samples->loads) {
        has_latency |= load->timed != 0;
        has_level |= load->source != 0;
    }
    if (!shown)
        return;
    if (!has_latency)
        section->title = "Data addresses, by their samples:";
    grid_column(grid, "", "samples", 0);
    EACH_SHOWN(load, &samples->loads, shown)
    grid_cell(grid, INK_PLAIN, grid_count(grid, load->samples));
    if (has_latency) {
        grid_column(grid, "latency", "mean", 0);
        EACH_SHOWN(load, &samples->loads, shown)
        grid_cell(grid, INK_BOLD,
                  load->timed ? grid_mean(grid, (double)load->latency_total / (double)load->timed) : "-");
        grid_column(grid, "latency", "max", 1);
        EACH_SHOWN(load, &samples->loads, shown)
        grid_cell(grid, INK_PLAIN, load->timed ? grid_count(grid, load->latency_max) : "-");
    }
    if (has_level) {
        grid_text_column(grid, "level", 0);
        EACH_SHOWN(load, &samples->loads, shown)
        grid_cell(grid, INK_PLAIN, load_level(grid->arena, load->source) ?: "-");
    }
    grid_text_column(grid, "data", 0);
    EACH_SHOWN(load, &samples->loads, shown)
    grid_cell(grid, INK_PLAIN,
              load->symbol
                  ?: arena_printf(grid->arena, "%#" PRIx64 "%s", load->first_address,
                                  load->last_address > load->first_address ? "+" : ""));
    grid_text_column(grid, "instruction", 0);
    EACH_SHOWN(load, &samples->loads, shown)
    grid_cell(grid, INK_PLAIN, place_text(grid->arena, &load->place));
}

static void add_branch_table(struct sections *sections, const char *title,
                             const struct sampled_branch *branches, size_t count)
{
    struct section *section = sections_add(sections, title);
    struct grid *grid = &section->grid;
    section->is_sortable = true;
    const struct sampled_branch *end = branches + rows_to_show(grid, count), *branch;
    grid_column(grid, "", "taken", 0);
    for (branch = branches; branch < end; branch++)
        grid_cell(grid, INK_PLAIN, grid_count(grid, branch->taken));
    grid_column(grid, "", "mispredicted", 0);
    for (branch = branches; branch < end; branch++)
        grid_cell(grid, branch->mispredicted ? INK_BOLD : INK_PLAIN,
                  branch->judged ? grid_share(grid, branch->mispredicted, branch->judged) : "-");
    grid_column(grid, "", "cycles", 1);
    for (branch = branches; branch < end; branch++)
        grid_cell(grid, INK_PLAIN,
                  branch->timed ? grid_mean(grid, (double)branch->cycles_total / (double)branch->timed)
                                : "-");
    grid_text_column(grid, "from", 0);
    for (branch = branches; branch < end; branch++)
        grid_cell(grid, INK_PLAIN, place_text(grid->arena, &branch->from));
    grid_text_column(grid, "to", 0);
    for (branch = branches; branch < end; branch++)
        grid_cell(grid, INK_PLAIN, place_text(grid->arena, &branch->to));
}

static int compare_mispredictions(const void *first, const void *second)
{
    const struct sampled_branch *a = first, *b = second;
    return ORDER(b->mispredicted, a->mispredicted) ?: ORDER(b->taken, a->taken);
}

static void add_branches(struct sections *sections, const struct samples *samples)
{
    AUTO_VEC VEC(struct sampled_branch) wrong = {0};
    if (samples->branches.count)
        add_branch_table(sections, "Hot branches:", samples->branches.items, samples->branches.count);
    else
        sections_add(sections, "No sample had a branch.");
    VEC_EACH(branch, &samples->branches)
        if (branch->mispredicted)
            VEC_PUSH(&wrong, *branch);
    if (!wrong.count)
        return;
    qsort(wrong.items, wrong.count, sizeof(*wrong.items), compare_mispredictions);
    add_branch_table(sections, "Mispredicted branches:", wrong.items, wrong.count);
}

void samples_fill(struct sections *sections, const struct samples *samples, bool with_code)
{
    add_functions(sections, samples);
    if (samples->has_loads)
        add_loads(sections, samples);
    if (samples->has_branches)
        add_branches(sections, samples);
    size_t listed = 0;
    VEC_EACH(function, &samples->functions)
        if (with_code && function->instructions.count &&
            (!listed || function->events >= samples->events / (100 / LISTED_PERCENT)) &&
            listed++ < LISTED_FUNCTIONS)
            add_code(sections, function);
}

void write_samples_table(const struct samples *samples, const struct view *view, struct strbuf *out)
{
    AUTO_SECTIONS struct sections sections = {.view = view};
    samples_fill(&sections, samples, samples->within.count && !samples->interval.number);
    if (!samples->interval.number)
        note_emulation(&sections.all.items[sections.all.count - 1]->grid, &samples->machine);
    sections_print(&sections, out);
}
