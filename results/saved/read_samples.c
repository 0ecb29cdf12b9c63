// SPDX-License-Identifier: GPL-2.0-only
#include "results/saved/readers.h"

#include <stdlib.h>

/* A result need not have weights. Then each sample stands for one period. */
static void weigh(const struct samples *samples, uint64_t count, uint64_t *events)
{
    if (!*events && __builtin_mul_overflow(count, samples->period ?: 1, events))
        *events = UINT64_MAX;
}

static void read_function(struct document *document, json_object *object, struct samples *samples)
{
    struct sampled_function function = {.name = document_text(document, object, "name")};
    function.module = document_text(document, object, "module");
    function.key = document_key(document, object);
    document_fields(document, object, sampled_function_fields, &function);
    DOCUMENT_LIST(document, object, "instructions", true, document_instruction, &function.instructions);
    weigh(samples, function.samples, &function.events);
    VEC_EACH(instruction, &function.instructions)
        weigh(samples, instruction->samples, &instruction->events);
    VEC_PUSH_IN(document->arena, &samples->functions, function);
}

static void read_stack(struct document *document, json_object *object, struct samples *samples)
{
    struct sampled_stack stack = {0};
    document_strings(document, object, "frames", false, &stack.frames);
    document_fields(document, object, sampled_stack_fields, &stack);
    VEC_PUSH_IN(document->arena, &samples->stacks, stack);
}

static struct code_place read_place(struct document *document, json_object *holder, const char *name)
{
    json_object *object = document_member(document, holder, name, json_type_object, false);
    struct code_place place = {.function = document_text(document, object, "function")};
    place.module = document_text(document, object, "module");
    place.offset = document_count(document, json_object_object_get(object, "offset"), "offset");
    return place;
}

static uint64_t read_address(struct document *document, json_object *object, const char *name)
{
    const char *text = document_text(document, object, name);
    char *end;
    uint64_t address = strtoull(text, &end, 16);
    if (*end || end == text)
        document_reject(document, "\"%s\" should be an address in hexadecimal", name);
    return address;
}

static void read_load(struct document *document, json_object *object, struct samples *samples)
{
    struct sampled_load load = {.place = read_place(document, object, "at")};
    load.symbol = document_optional_text(document, object, "symbol");
    load.first_address = read_address(document, object, "first_address");
    load.last_address = read_address(document, object, "last_address");
    document_fields(document, object, load_fields, &load);
    VEC_PUSH_IN(document->arena, &samples->loads, load);
}

static void read_branch(struct document *document, json_object *object, struct samples *samples)
{
    struct sampled_branch branch = {.from = read_place(document, object, "from")};
    branch.to = read_place(document, object, "to");
    document_fields(document, object, branch_fields, &branch);
    VEC_PUSH_IN(document->arena, &samples->branches, branch);
}

void saved_read_samples(struct document *document, json_object *root, struct samples *samples)
{
    document_facts(document, root, &samples->machine, &samples->losses, &samples->notes);
    samples->event = document_text(document, root, "event");
    document_fields(document, root, samples_fields, samples);
    weigh(samples, samples->samples, &samples->events);
    json_object *interval = document_member(document, root, "interval", json_type_object, true);
    if (interval)
        document_fields(document, interval, interval_fields, &samples->interval);
    samples->split = document_optional_text(document, root, "by");
    document_strings(document, root, "within", true, &samples->within);
    samples->all_samples = samples->all_samples ?: samples->samples;
    samples->has_loads = json_object_object_get(root, "loads") != NULL;
    samples->has_branches = json_object_object_get(root, "branches") != NULL;
    DOCUMENT_LIST(document, root, "functions", false, read_function, samples);
    DOCUMENT_LIST(document, root, "stacks", true, read_stack, samples);
    DOCUMENT_LIST(document, root, "loads", true, read_load, samples);
    DOCUMENT_LIST(document, root, "branches", true, read_branch, samples);
}
