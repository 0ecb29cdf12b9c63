// SPDX-License-Identifier: GPL-2.0-only
/* Opens one pinned perf event for each counter and CPU, and settles how each CPU reads it. */
#pragma once

#include "kernel/cpu.h"

#include <linux/perf_event.h>

struct perf_event_attr pt_event_attributes(const struct pt_counter_config *config,
                                           const struct pt_encoding *encoding);
/* Context: process. It is created running, since only that shows whether the PMU has room for it. */
struct perf_event *pt_create_pinned_event(struct perf_event_attr *attr, u32 cpu,
                                          perf_overflow_handler_t handler, void *context);

/* Context: process. A counter that cannot be had is named in pt_config's answer. */
int pt_counters_create(void);
void pt_counters_destroy(void);
/* Takes the machine's running counts, which @total then gives. */
void pt_counters_take_totals(void);
void pt_counters_report(struct pt_status *status);
