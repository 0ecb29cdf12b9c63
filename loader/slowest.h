// SPDX-License-Identifier: GPL-2.0-only
/* Picks the most costly calls out of those that the CPUs send, among which a callee comes before its caller.
 */
#pragma once

#include "loader/call_details.h"

struct timed_call {
    struct logged_call call; /* without `values` */
    uint64_t values[PT_MAX_EVENTS];
};

struct call_trace {
    struct timed_call outermost;
    char task[16];
    VEC(struct timed_call) callees;
    uint64_t omitted;
    struct strbuf details; /* see abi/slow_call.h */
};

struct slowest {
    struct arena arena;
    struct table open;           /* a trace for each task, and each CPU's interrupts, with callees so far */
    VEC(struct call_trace) kept; /* a heap, with the cheapest first */
};

/* `task` need not end in a NUL. A call without details is not kept for its own sake. */
void slowest_add(struct slowest *slowest, size_t limit, const struct timed_call *call, const char task[16],
                 struct payload details);
/* `places` has, for each of the module's rows, its place from 1 in the profile, or 0. */
void slowest_summarise(const struct slowest *slowest, const struct manifest *manifest,
                       const struct frame_names *names, const size_t *places, size_t place_count,
                       struct profile *profile);
/* Leaves it empty and ready. */
void slowest_free(struct slowest *slowest);
