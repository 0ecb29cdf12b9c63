// SPDX-License-Identifier: GPL-2.0-only
/* A diff as JSON. doc/comparing.md describes it. */
#include "results/diff.h"
#include "results/format.h"
#include "results/json_writer.h"

#include <math.h>
#include <string.h>

static void put_change(struct strbuf *out, const char *event, const struct change *change)
{
    static const char *const means[] = {"old_mean", "new_mean"};
    json_open(out, event, '{');
    for (size_t side = 0; side < 2; side++)
        json_real(out, means[side], change->figures[side] ? change->figures[side]->mean : NAN);
    json_real(out, "percent", change->figures[0] && change->figures[1] ? change->percent : NAN);
    json_string(out, "verdict", verdict_name(change->verdict));
    json_bool(out, "over_limit", change->over_limit);
    json_close(out, '}');
}

static void put_row(struct strbuf *out, const struct diff *diff, const struct diff_row *row)
{
    json_open(out, NULL, '{');
    json_row_identity(out, diff_row_identity(row));
    json_count(out, "instance", diff_row_identity(row)->instance);
    if (row->rows[0] && strcmp(row->rows[0]->name, diff_row_identity(row)->name) != 0)
        json_string(out, "old_name", row->rows[0]->name);
    if (row->replaces)
        json_string(out, "replaces", row->replaces->name);
    json_open(out, "calls", '{');
    for (size_t side = 0; side < 2; side++)
        json_count(out, diff_sides[side], row->rows[side] ? row->rows[side]->calls : 0);
    json_real(out, "percent", row->calls.percent);
    json_string(out, "verdict", verdict_name(row->calls.verdict));
    json_close(out, '}');
    json_open(out, "counters", '{');
    for (size_t i = 0; i < diff->events.count; i++)
        put_change(out, diff->events.items[i], &row->changes[i]);
    json_close(out, '}');
    json_close(out, '}');
}

static void put_contribution(struct strbuf *out, const struct diff *diff, const struct contribution *part)
{
    AUTO_ARENA struct arena arena = {0};
    json_open(out, NULL, '{');
    json_row_identity(out, part->row ? diff_row_identity(part->row)
                                     : &(struct profile_row){.name = UNATTRIBUTED, .module = ""});
    json_string(out, "cause", contribution_cause(&arena, part));
    json_real(out, "old_calls", part->calls[0]);
    json_real(out, "new_calls", part->calls[1]);
    json_open(out, "counters", '{');
    for (size_t i = 0; i < diff->events.count; i++)
        json_real(out, diff->events.items[i], part->changes[i]);
    json_close(out, '}');
    json_close(out, '}');
}

void write_diff_json(const struct diff *diff, const struct view *view, struct strbuf *out)
{
    (void)view;
    json_open(out, NULL, '{');
    json_string(out, "format", "pmtap-diff");
    json_count(out, "version", 1);
    for (size_t side = 0; side < 2; side++) {
        json_open(out, diff_sides[side], '{');
        json_machine(out, &diff->profiles[side]->machine);
        json_close(out, '}');
    }
    if (diff->contributions.count) {
        json_string(out, "root", diff_root_row(diff, 1)->name);
        json_open(out, "contributions", '[');
        VEC_EACH(part, &diff->contributions)
            put_contribution(out, diff, part);
        json_close(out, ']');
    }
    json_open(out, "functions", '[');
    VEC_EACH(row, &diff->rows)
        put_row(out, diff, row);
    json_close(out, ']');
    json_close(out, '}');
    strbuf_putc(out, '\n');
}
