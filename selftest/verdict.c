// SPDX-License-Identifier: GPL-2.0-only
#include "selftest/verdict.h"

#include "results/grid.h"

#include <math.h>
#include <string.h>

void verdict_add(struct verdict *verdict, struct comparison comparison)
{
    comparison.what = arena_strdup(verdict->arena, comparison.what);
    comparison.unit = arena_strdup(verdict->arena, comparison.unit);
    comparison.how = arena_strdup(verdict->arena, comparison.how);
    VEC_PUSH_IN(verdict->arena, &verdict->comparisons, comparison);
}

void verdict_remark(struct verdict *verdict, const char *remark)
{
    VEC_EACH(made, &verdict->remarks)
        if (strcmp(*made, remark) == 0)
            return;
    VEC_PUSH_IN(verdict->arena, &verdict->remarks, arena_strdup(verdict->arena, remark));
}

static bool holds(const struct comparison *comparison)
{
    return comparison->measured >= comparison->truth - comparison->below &&
           comparison->measured <= comparison->truth + comparison->above;
}

size_t verdict_count_off(const struct verdict *verdict)
{
    size_t count = 0;
    VEC_EACH(comparison, &verdict->comparisons)
        count += !holds(comparison);
    return count;
}

static const char *figure_text(const struct grid *grid, double figure)
{
    return isnan(figure) ? "none" : grid_average(grid, figure);
}

static const char *allowance_text(const struct grid *grid, const struct comparison *comparison)
{
    const char *below = figure_text(grid, comparison->below);
    if (isinf(comparison->above))
        return comparison->below == 0 ? "or more" : arena_printf(grid->arena, "-%s or more", below);
    if (comparison->below == 0 && comparison->above == 0)
        return "0";
    return arena_printf(grid->arena, "-%s +%s", below, figure_text(grid, comparison->above));
}

void verdict_print(const struct verdict *verdict, struct strbuf *out)
{
    /* The same on any terminal, since it is for pasting. */
    struct grid grid = {verdict->arena, .view = &(struct view){0}};
    grid_text_column(&grid, "", 0);
    VEC_EACH(each, &verdict->comparisons)
        grid_cell(&grid, INK_PLAIN, holds(each) ? "ok" : "OFF");
    grid_text_column(&grid, "by", 0);
    VEC_EACH(each, &verdict->comparisons)
        grid_cell(&grid, INK_PLAIN, each->how);
    grid_text_column(&grid, "figure", 0);
    VEC_EACH(each, &verdict->comparisons)
        grid_cell(&grid, INK_PLAIN, arena_printf(grid.arena, "%s: %s", each->what, each->unit));
    grid_column(&grid, "", "true", 0);
    VEC_EACH(each, &verdict->comparisons)
        grid_cell(&grid, INK_PLAIN, figure_text(&grid, each->truth));
    grid_column(&grid, "", "measured", 0);
    VEC_EACH(each, &verdict->comparisons)
        grid_cell(&grid, INK_PLAIN, figure_text(&grid, each->measured));
    grid_column(&grid, "", "allowed", 0);
    VEC_EACH(each, &verdict->comparisons)
        grid_cell(&grid, INK_PLAIN, allowance_text(&grid, each));
    grid_print(&grid, out);
    VEC_EACH(remark, &verdict->remarks)
        strbuf_printf(out, "%s%s\n", remark == verdict->remarks.items ? "\n" : "", *remark);
}
