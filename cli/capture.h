// SPDX-License-Identifier: GPL-2.0-only
/* For a script whose records and result are for pmtap, and not for the user. */
#pragma once

#include "analysis/symtab.h"
#include "base/frame.h"
#include "results/presenter.h"
#include "results/saved/saved.h"

struct capture {
    /* Returns false for a record that is damaged, or that its script does not send. */
    bool (*on_record)(void *context, const struct pt_record *record, struct payload *payload);
    void *context;
    struct symtab *symtab; /* is completed when the run has finished */
    bool hides_notes;
    struct presenter *presenter; /* says where the command's output goes */

    struct strbuf replies; /* on their way to pmtap-run */
    struct saved result;
    bool has_result, has_failed;
};

#define AUTO_CAPTURE CLEANUP(capture_free)
void capture_free(struct capture *capture);

/* For RUN_FRAME_RECORDS. */
MUST_CHECK struct error *capture_records(struct capture *capture, const struct frame *frame);
/* For RUN_FRAME_QUERIES. There is a reply even after a failure, since pmtap-run waits for it. */
MUST_CHECK struct error *capture_reply(struct capture *capture);
/* Whether the script ran, and all that it sent was read. */
bool capture_is_whole(const struct capture *capture);
