// SPDX-License-Identifier: GPL-2.0-only
/* Follows which code each process has mapped, so that pmtap can name a sample after its process has gone. */
#pragma once

#include "loader/output.h"

struct mapping_watch {
    struct output *output;
    int ready; /* polls readable when a buffer is filling; -1 if nothing is watched */
    VEC(struct perf_event_mmap_page *) buffers;
    uint64_t lost;
};

/* What is mapped already is reported too, if `wants_running`. */
MUST_CHECK struct error *mapping_watch_start(struct mapping_watch *watch, struct output *output,
                                             bool wants_running);
/* Sends a PT_RECORD_MAPPING for every change so far. */
void mapping_watch_read(struct mapping_watch *watch);
void mapping_watch_stop(struct mapping_watch *watch);
