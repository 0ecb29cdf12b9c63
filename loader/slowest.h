// SPDX-License-Identifier: GPL-2.0-only
/* Picks the most costly calls out of the log of all of them, in which a callee comes before its caller. */
#pragma once

#include "base/table.h"
#include "results/profile.h"

struct timed_call {
    struct logged_call call; /* without `values` */
    uint64_t values[PT_MAX_EVENTS];
};

struct call_trace {
    struct timed_call outermost;
    char task[16];
    VEC(struct timed_call) callees;
    uint64_t omitted;
};

struct slowest {
    struct arena arena;
    struct table open;           /* a trace for each task, and each CPU's interrupts, with callees so far */
    VEC(struct call_trace) kept; /* a heap, with the cheapest first */
    uint64_t seen;
};

/* `task` need not end in a NUL. */
void slowest_add(struct slowest *slowest, size_t limit, const struct timed_call *call, const char task[16]);
/* `places` has, for each of the module's rows, its place from 1 in the profile, or 0. */
void slowest_summarise(const struct slowest *slowest, const size_t *places, size_t place_count,
                       struct profile *profile);
/* Leaves it empty and ready. */
void slowest_free(struct slowest *slowest);
