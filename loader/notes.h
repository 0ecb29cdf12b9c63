// SPDX-License-Identifier: GPL-2.0-only
/* What a run tells its user besides the figures: where it ran, and why some of them need care. */
#pragma once

#include "loader/counters.h"
#include "loader/records.h"

void notes_at_start(struct record_reader *reader, const struct run_settings *settings,
                    const struct counter_plan *plan);
void notes_at_end(struct record_reader *reader, const struct run_settings *settings,
                  const struct counter_plan *plan);
