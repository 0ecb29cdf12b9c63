// SPDX-License-Identifier: GPL-2.0-only
/* Asks this machine's PMU, through perf_event_open. It needs only libc. */
#pragma once

#include <stdbool.h>

struct free_counters {
    unsigned count; /* of instructions, that this task can have pinned at once */
    bool they_move; /* the first counted a loop */
    int refusal;    /* errno, if not even one could be opened */
};

struct free_counters free_counters_try(void);
