// SPDX-License-Identifier: GPL-2.0-only
#include "results/saved/readers.h"

#include <inttypes.h>

static void read_figures(struct document *document, json_object *object, const struct profile_row *row,
                         struct figures *figures)
{
    figures->measured = row->calls > row->unmeasured ? row->calls - row->unmeasured : 0;
    figures->in_interrupts = FIELD_UNKNOWN;
    document_fields(document, object, figure_fields, figures);
    json_object *histogram = document_member(document, object, "histogram", json_type_array, true), *element;
    EACH_ELEMENT(element, histogram) {
        const uint64_t *bucket = document_counts(document, element, "histogram", 3, NULL);
        VEC_PUSH_IN(document->arena, &figures->histogram, (struct bucket){bucket[0], bucket[1], bucket[2]});
    }
}

static void read_row(struct document *document, json_object *object, struct profile *profile)
{
    struct profile_row row = {.figures = ARENA_ARRAY(document->arena, struct figures, profile->events.count)};
    row.name = document_text(document, object, "name");
    row.module = document_text(document, object, "module");
    row.key = document_key(document, object);
    row.attached_by = document_optional_text(document, object, "attached_by");
    document_fields(document, object, row_fields, &row);
    json_object *counters = document_member(document, object, "counters", json_type_object, false);
    for (size_t i = 0; i < profile->events.count; i++)
        read_figures(document,
                     document_member(document, counters, profile->events.items[i], json_type_object, false),
                     &row, &row.figures[i]);
    if (!profile->events.count)
        document_reject(document, "there are functions but no events");
    VEC_PUSH_IN(document->arena, &profile->rows, row);
}

static void check_row_index(struct document *document, const struct profile *profile, uint64_t row)
{
    if (row >= profile->rows.count)
        document_reject(document, "there is no row %" PRIu64, row);
}

static void read_path(struct document *document, json_object *object, struct profile *profile)
{
    struct call_path path = {
        .caller = json_object_get_int64(document_member(document, object, "caller", json_type_int, false))};
    path.row = document_count(document, json_object_object_get(object, "row"), "row");
    path.calls = document_count(document, json_object_object_get(object, "calls"), "calls");
    path.total = document_counts(document, json_object_object_get(object, "total"), "total",
                                 profile->events.count, NULL);
    path.self = document_counts(document, json_object_object_get(object, "self"), "self",
                                profile->events.count, NULL);
    check_row_index(document, profile, path.row);
    if (path.caller < CALLER_UNKNOWN || path.caller >= (int64_t)profile->paths.count)
        document_reject(document, "a path's caller does not come before it");
    VEC_PUSH_IN(document->arena, &profile->paths, path);
}

static struct logged_call read_call(struct document *document, json_object *object,
                                    const struct profile *profile)
{
    struct logged_call call = {0};
    document_fields(document, object, logged_call_fields, &call);
    call.values = document_counts(document, json_object_object_get(object, "values"), "values",
                                  profile->events.count, &call.missing);
    check_row_index(document, profile, call.row);
    return call;
}

static void read_logged_call(struct document *document, json_object *object, struct profile *profile)
{
    VEC_PUSH_IN(document->arena, &profile->log, read_call(document, object, profile));
}

static struct call_value read_value(struct document *document, const char *name, json_object *value)
{
    const bool is_number = json_object_is_type(value, json_type_int);
    return (struct call_value){arena_strdup(document->arena, name),
                               is_number ? arena_strdup(document->arena, json_object_get_string(value))
                                         : document_string(document, value, name),
                               is_number};
}

static void read_details(struct document *document, json_object *object, struct slow_call *slow)
{
    json_object *arguments = document_member(document, object, "arguments", json_type_object, true),
                *result = json_object_object_get(object, "return");
    if (arguments) {
        json_object_object_foreach(arguments, name, value)
            VEC_PUSH_IN(document->arena, &slow->arguments, read_value(document, name, value));
    }
    if (result)
        slow->result = read_value(document, "return", result);
    slow->error = document_optional_text(document, object, "error");
    document_strings(document, object, "stack", true, &slow->stack);
}

static void read_slow_call(struct document *document, json_object *object, struct profile *profile)
{
    struct slow_call slow = {.call = read_call(document, object, profile)};
    slow.task = document_text(document, object, "task");
    read_details(document, object, &slow);
    slow.omitted = document_count(document, json_object_object_get(object, "omitted"), "omitted");
    json_object *callees = document_member(document, object, "callees", json_type_array, false), *element;
    EACH_ELEMENT(element, callees)
        VEC_PUSH_IN(document->arena, &slow.callees, read_call(document, element, profile));
    VEC_PUSH_IN(document->arena, &profile->slowest, slow);
}

static void read_calibration(struct document *document, json_object *object, struct profile *profile)
{
    struct calibration calibration = {document_text(document, object, "subject"),
                                      ARENA_ARRAY(document->arena, struct correction, profile->events.count)};
    json_object *counters = document_member(document, object, "counters", json_type_object, false);
    for (size_t i = 0; i < profile->events.count; i++) {
        json_object *figures =
            document_member(document, counters, profile->events.items[i], json_type_object, false);
        struct correction *correction = &calibration.corrections[i];
        correction->inner =
            json_object_get_int64(document_member(document, figures, "inner", json_type_int, false));
        correction->outer =
            json_object_get_int64(document_member(document, figures, "outer", json_type_int, false));
        json_object *lone = document_member(document, figures, "lone", json_type_int, true);
        correction->lone = lone ? json_object_get_int64(lone) : correction->inner;
        correction->spread = document_count(document, json_object_object_get(figures, "spread"), "spread");
    }
    VEC_PUSH_IN(document->arena, &profile->calibrations, calibration);
}

static void read_sampling(struct document *document, json_object *object, struct profile *profile)
{
    struct sampling sampling = {.event = document_text(document, object, "event")};
    document_fields(document, object, sampling_fields, &sampling);
    VEC_PUSH_IN(document->arena, &profile->samplings, sampling);
}

static void read_preamble(struct document *document, json_object *root, struct profile *profile)
{
    document_facts(document, root, &profile->machine, &profile->losses, &profile->notes);
    profile->raw = document_flag(document, root, "raw", true);
    profile->with_interrupts = document_flag(document, root, "with_interrupts", true);
    json_object *graph = document_member(document, root, "graph", json_type_object, true);
    if (graph) {
        profile->graph.root = document_text(document, graph, "root");
        document_fields(document, graph, graph_fields, &profile->graph);
    }
    json_object *interval = document_member(document, root, "interval", json_type_object, true);
    if (interval)
        document_fields(document, interval, interval_fields, &profile->interval);
    profile->cgroup = document_optional_text(document, root, "cgroup");
    profile->split = document_optional_text(document, root, "by");
    document_strings(document, root, "refused", true, &profile->refused);
    document_strings(document, root, "uncalled", true, &profile->uncalled);
    document_strings(document, root, "events", false, &profile->events);
    if (profile->events.count > PT_MAX_EVENTS)
        document_reject(document, "it has more than %d events", PT_MAX_EVENTS);
}

/* A result need not have a call tree. Then nothing is known of callers, and each row stands alone. */
static void add_flat_paths(struct profile *profile)
{
    for (size_t index = 0; index < profile->rows.count; index++) {
        const struct profile_row *row = &profile->rows.items[index];
        uint64_t *figures = ARENA_ARRAY(&profile->arena, uint64_t, 2 * profile->events.count);
        struct call_path path = {CALLER_NONE, index, row->calls, figures, figures + profile->events.count};
        for (size_t i = 0; i < profile->events.count; i++) {
            path.total[i] = row->figures[i].total;
            path.self[i] = row->figures[i].self;
        }
        VEC_PUSH_IN(&profile->arena, &profile->paths, path);
    }
}

void saved_read_profile(struct document *document, json_object *root, struct profile *profile)
{
    read_preamble(document, root, profile);
    DOCUMENT_LIST(document, root, "functions", false, read_row, profile);
    DOCUMENT_LIST(document, root, "paths", true, read_path, profile);
    DOCUMENT_LIST(document, root, "log", true, read_logged_call, profile);
    DOCUMENT_LIST(document, root, "slowest", true, read_slow_call, profile);
    DOCUMENT_LIST(document, root, "calibration", true, read_calibration, profile);
    DOCUMENT_LIST(document, root, "sampling", true, read_sampling, profile);
    if (!json_object_object_get(root, "paths"))
        add_flat_paths(profile);
}
