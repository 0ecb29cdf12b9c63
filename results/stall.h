// SPDX-License-Identifier: GPL-2.0-only
/* What the search for a stall found. */
#pragma once

#include "results/listing.h"

#define STALL_FORMAT "pmtap-stall"
#define STALL_VERSION 1

enum stall_verdict {
    STALL_FOUND,
    STALL_WORKING,
    STALL_SLEEPING,
    STALL_INTERRUPTED,
    STALL_NO_CALLS,
    STALL_VERDICT_COUNT,
};

/* From the entry to the return of all calls together. */
struct stall_times {
    uint64_t running_ns, sleeping_ns, interrupted_ns;
};

/* A function, or a stretch of its instructions. */
struct stall_step {
    const char *function, *module;
    uint64_t first_offset, last_offset;
    const char *file; /* NULL without DWARF */
    uint64_t line;
    bool is_whole;
    bool is_stalled;        /* the figures are of the visits that stalled, and not of all */
    uint64_t calls, visits; /* the calls of the first function that came here, and how often they did */
    uint64_t *counts;       /* for each event, the mean of those calls */
};

struct stall {
    struct arena arena;
    struct machine_facts machine;
    struct losses losses;
    string_vec notes;
    const char *function;
    string_vec events; /* at least two: the first is compared with the second */
    enum stall_verdict verdict;
    uint64_t rounds, calls;
    struct stall_times times;
    VEC(struct stall_step) path; /* with STALL_FOUND, it ends with the culprit */
    listing listing;             /* the culprit and its neighbours */
};

extern const struct field stall_fields[], stall_time_fields[], stall_step_fields[];
extern const char *const stall_verdicts[STALL_VERDICT_COUNT];

/* NULL when nothing stalls. */
const struct stall_step *stall_culprit(const struct stall *stall);
const char *stall_step_text(struct arena *arena, const struct stall_step *step);
/* Whether its two events are cycles and instructions. */
bool stall_has_ipc(const struct stall *stall);
