// SPDX-License-Identifier: GPL-2.0-only
#include "cli/capture.h"

#include "loader/frames.h"

void capture_free(struct capture *capture)
{
    strbuf_free(&capture->replies);
    saved_free(&capture->result);
}

static bool take_record(struct capture *capture, struct payload *records, struct pt_record *record)
{
    struct payload payload;
    if (!payload_take(records, record, sizeof(*record)) ||
        !payload_take_part(records, record->size, &payload))
        return false;
    return record->kind == PT_RECORD_SYMBOL || record->kind == PT_RECORD_CODE
               ? symtab_read_answer(capture->symtab, record, &payload)
               : capture->on_record(capture->context, record, &payload);
}

struct error *capture_records(struct capture *capture, const struct frame *frame)
{
    for (struct payload records = {frame->payload, frame->size}; records.left;) {
        struct pt_record record = {0};
        if (!take_record(capture, &records, &record)) {
            capture->has_failed = true;
            return error_new("the module sent a damaged record (kind %u, id %u)", record.kind, record.id);
        }
    }
    return NULL;
}

struct error *capture_reply(struct capture *capture)
{
    AUTO_VEC query_vec queries = {0};
    struct error *error = capture->has_failed ? NULL : symtab_next_queries(capture->symtab, &queries);
    capture->has_failed |= error != NULL;
    frame_encode(&capture->replies, RUN_FRAME_QUERIES, queries.items, queries.count * sizeof(*queries.items));
    return error;
}

bool capture_is_whole(const struct capture *capture)
{
    return capture->has_result && !capture->has_failed && capture->symtab->is_complete;
}
