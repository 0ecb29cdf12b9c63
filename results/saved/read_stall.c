// SPDX-License-Identifier: GPL-2.0-only
#include "results/saved/readers.h"

#include <string.h>

static void read_step(struct document *document, json_object *object, struct stall *stall)
{
    struct stall_step step = {.function = document_text(document, object, "function")};
    step.module = document_text(document, object, "module");
    document_fields(document, object, stall_step_fields, &step);
    document_source(document, object, &step.file, &step.line);
    step.is_whole = document_flag(document, object, "whole", true);
    step.is_stalled = document_flag(document, object, "stalled", true);
    json_object *values =
        document_member(document, object, "values", json_type_array, stall->events.count == 2);
    step.counts = values ? document_counts(document, values, "values", stall->events.count, NULL)
                         : ARENA_ARRAY(document->arena, uint64_t, stall->events.count);
    step.counts[0] = document_count(document, json_object_object_get(object, "cycles"), "cycles");
    step.counts[1] = document_count(document, json_object_object_get(object, "instructions"), "instructions");
    VEC_PUSH_IN(document->arena, &stall->path, step);
}

static void read_events(struct document *document, json_object *root, struct stall *stall)
{
    document_strings(document, root, "events", true, &stall->events);
    if (!stall->events.count) {
        VEC_PUSH_IN(document->arena, &stall->events, "cycles");
        VEC_PUSH_IN(document->arena, &stall->events, "instructions");
    }
    if (stall->events.count < 2 || stall->events.count > PT_MAX_EVENTS)
        document_reject(document, "it should have from 2 to %d events", PT_MAX_EVENTS);
}

/* Only "culprit" must be there, and it decides whether there is a stall. */
void saved_read_stall(struct document *document, json_object *root, struct stall *stall)
{
    json_object *culprit = NULL;
    document_facts(document, root, &stall->machine, &stall->losses, &stall->notes);
    read_events(document, root, stall);
    if (!json_object_object_get_ex(root, "culprit", &culprit))
        document_reject(document, "\"culprit\" is missing");
    document_fields(document, root, stall_fields, stall);
    document_fields(document, root, stall_time_fields, &stall->times);
    DOCUMENT_LIST(document, root, "path", true, read_step, stall);
    DOCUMENT_LIST(document, root, "code", true, document_instruction, &stall->listing);
    if (culprit && !document->mistake) {
        stall->path.count -= stall->path.count > 0;
        read_step(document, culprit, stall);
    }

    const char *verdict = document_optional_text(document, root, "verdict") ?: "";
    stall->verdict = culprit ? STALL_FOUND : STALL_WORKING;
    for (enum stall_verdict each = STALL_WORKING; !culprit && each < STALL_VERDICT_COUNT; each++)
        if (strcmp(verdict, stall_verdicts[each]) == 0)
            stall->verdict = each;
    stall->function = document_optional_text(document, root, "function")
                          ?: stall->path.count ? stall->path.items[0].function
                                               : "the function";
}
