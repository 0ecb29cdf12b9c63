// SPDX-License-Identifier: GPL-2.0-only
/* What sample and stall share: a script of pmtap's own, whose records pmtap turns into the result. */
#pragma once

#include "cli/launch.h"
#include "debuginfo/debuginfo.h"

struct inspection {
    struct options options; /* the user's, with the buffer that such a script needs */
    struct machine *machine;
    struct debuginfo *debuginfo;
    struct presenter presenter;
    bool is_presenting;
};

/* It must be closed even after a failure. */
MUST_CHECK struct error *inspection_open(struct inspection *inspection, const struct options *options,
                                         enum result_kind kind);
/* Reports a failure to write, and returns the exit status for it. */
int inspection_close(struct inspection *inspection);
/* Returns the exit status. `capture` tells whether the script ran to its end. */
int inspection_run(struct inspection *inspection, const char *name, const struct strbuf *script,
                   struct capture *capture);
