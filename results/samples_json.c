// SPDX-License-Identifier: GPL-2.0-only
/* Samples as JSON. doc/formats.md describes it. */
#include "results/format.h"
#include "results/json_writer.h"
#include "results/selection.h"

#include <inttypes.h>

static void put_function(struct strbuf *out, const struct sampled_function *function)
{
    const struct profile_row row = sampled_identity(function);
    json_row_identity(out, &row);
    json_fields(out, function, sampled_function_fields);
    json_listing(out, "instructions", &function->instructions, true);
}

static void put_stack(struct strbuf *out, const struct sampled_stack *stack)
{
    json_strings(out, "frames", &stack->frames);
    json_fields(out, stack, sampled_stack_fields);
}

static void put_place(struct strbuf *out, const char *name, const struct code_place *place)
{
    json_open(out, name, '{');
    json_string(out, "function", place->function);
    json_string(out, "module", place->module);
    json_count(out, "offset", place->offset);
    json_close(out, '}');
}

/* Addresses are text, since many readers round a number of more than 53 bits. */
static void put_load(struct strbuf *out, const struct sampled_load *load)
{
    AUTO_ARENA struct arena arena = {0};
    put_place(out, "at", &load->place);
    json_string(out, "symbol", load->symbol);
    json_string(out, "first_address", arena_printf(&arena, "0x%" PRIx64, load->first_address));
    json_string(out, "last_address", arena_printf(&arena, "0x%" PRIx64, load->last_address));
    json_string(out, "level", load_level(&arena, load->source));
    json_fields(out, load, load_fields);
}

static void put_branch(struct strbuf *out, const struct sampled_branch *branch)
{
    put_place(out, "from", &branch->from);
    put_place(out, "to", &branch->to);
    json_fields(out, branch, branch_fields);
}

void write_samples_json(const struct samples *whole, const struct view *view, struct strbuf *out)
{
    AUTO_ARENA struct arena arena = {0};
    const struct samples selected = select_functions(&arena, whole, view), *samples = &selected;
    json_start_document(out, SAMPLES_FORMAT, SAMPLES_VERSION, FACTS_OF(samples));
    json_string(out, "event", samples->event);
    json_fields(out, samples, samples_fields);
    json_interval(out, &samples->interval);
    if (samples->split)
        json_string(out, "by", samples->split);
    json_strings(out, "within", &samples->within);
    JSON_OBJECTS(out, "functions", &samples->functions, put_function);
    if (samples->stacks.count)
        JSON_OBJECTS(out, "stacks", &samples->stacks, put_stack);
    if (samples->has_loads)
        JSON_OBJECTS(out, "loads", &samples->loads, put_load);
    if (samples->has_branches)
        JSON_OBJECTS(out, "branches", &samples->branches, put_branch);
    strbuf_puts(out, "}\n");
}
