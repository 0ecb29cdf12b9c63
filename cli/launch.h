// SPDX-License-Identifier: GPL-2.0-only
/* Pass 5: runs a module on the machine, and presents what it sends. */
#pragma once

#include "cli/machine.h"
#include "results/presenter.h"
#include "results/saved/saved.h"

/* For a script whose output and result are for pmtap, and not for the user. It ends with a line "done". */
struct capture {
    void (*on_line)(void *context, const char *line);
    void *context;
    bool hides_notes;
    struct presenter *presenter; /* says where the command's output goes */

    struct strbuf unread;
    struct saved result;
    bool is_done, is_whole; /* the last line has come; and the result too */
};

#define AUTO_CAPTURE CLEANUP(capture_free)
void capture_free(struct capture *capture);

/* `command` is the argument vector after "--". It and `capture` may be NULL. Returns the exit status. */
int launch(struct machine *machine, const char *module, const string_vec *command, struct capture *capture);
