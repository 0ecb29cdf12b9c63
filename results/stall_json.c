// SPDX-License-Identifier: GPL-2.0-only
/* A stall as JSON. doc/formats.md describes it. */
#include "results/format.h"
#include "results/json_writer.h"

#include <math.h>

static void put_step(struct strbuf *out, const char *name, const struct stall *stall,
                     const struct stall_step *step)
{
    json_open(out, name, '{');
    json_string(out, "function", step->function);
    json_string(out, "module", step->module);
    json_fields(out, step, stall_step_fields);
    json_source(out, step->file, step->line);
    json_count(out, "cycles", step->counts[0]);
    json_count(out, "instructions", step->counts[1]);
    json_real(out, "ipc",
              stall_has_ipc(stall) && step->counts[0] ? (double)step->counts[1] / (double)step->counts[0]
                                                      : NAN);
    json_bool(out, "whole", step->is_whole);
    json_bool(out, "stalled", step->is_stalled);
    json_counts(out, "values", step->counts, stall->events.count, 0);
    json_close(out, '}');
}

void write_stall_json(const struct stall *stall, const struct view *view, struct strbuf *out)
{
    (void)view;
    json_start_document(out, STALL_FORMAT, STALL_VERSION, FACTS_OF(stall));
    json_string(out, "function", stall->function);
    json_strings(out, "events", &stall->events);
    json_string(out, "verdict", stall_verdicts[stall->verdict]);
    json_fields(out, stall, stall_fields);
    json_fields(out, &stall->times, stall_time_fields);
    if (stall_culprit(stall))
        put_step(out, "culprit", stall, stall_culprit(stall));
    else
        json_null(out, "culprit");
    json_open(out, "path", '[');
    VEC_EACH(step, &stall->path)
        put_step(out, NULL, stall, step);
    json_close(out, ']');
    json_listing(out, "code", &stall->listing, false);
    strbuf_puts(out, "}\n");
}
