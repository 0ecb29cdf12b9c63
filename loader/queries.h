// SPDX-License-Identifier: GPL-2.0-only
/* Puts pmtap's queries to the module, and sends back the answers: see RUN_FRAME_QUERIES. */
#pragma once

#include "loader/records.h"
#include "loader/rings.h"

/* For when the run has finished and the rings are read. Returns when pmtap asks no more, or is gone. */
MUST_CHECK struct error *queries_serve(int queries_fd, int device, struct rings *rings,
                                       struct record_reader *reader);
