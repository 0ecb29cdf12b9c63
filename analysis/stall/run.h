// SPDX-License-Identifier: GPL-2.0-only
/* One run of the search for a stall: some marks in the code, and what it cost to get from each to the next.
 */
#pragma once

#include "analysis/symtab.h"
#include "results/stall.h"

enum {
    /* One visit stalls if it takes this many cycles more than so many for each instruction. */
    LEAST_STALL = 500,
    STALL_RATIO = 20,
    LIGHT_STALL_RATIO = 4, /* where every loop works on registers alone */
    /* What a stretch must cost one call, in cycles, to be worth following. */
    NOTABLE_STALL = 10000,
    MOST_NEW_MARKS = 32,
};

/* The first two marks are the entry and the return of the function that was asked for. */
enum {
    MARK_ENTRY,
    MARK_RETURN,
};

struct mark {
    const struct function *function;
    size_t index;   /* of its instruction */
    bool ends_call; /* it returns from the function that was asked for */
};

struct edge {
    size_t from, to; /* marks; from MARK_RETURN to itself is the whole call */
    bool is_stalled; /* the figures are of those visits only */
    uint64_t visits, calls;
    int64_t cost, worst;  /* in the event that is judged: of all visits, and of the worst */
    uint64_t destination; /* of an indirect call at `from`, on the worst visit */
    int64_t sums[PT_MAX_EVENTS];
};

struct stall_request {
    const char *point; /* the probe point of the function */
    string_vec events; /* what it costs, what it gets done, and any others */
    size_t judged;     /* the event by which a visit is judged; the first, unless the CPU halts */
    bool only_target;
};

struct round {
    const struct stall_request *request;
    VEC(struct mark) marks;
    bool has_light_loops;
    struct atlas atlas;
    VEC(struct edge) edges;
    struct stall_times times;
    uint64_t root; /* the address of the function that was asked for */
};

void round_write_script(const struct round *round, struct strbuf *script);
void round_read(struct round *round, const char *line);
/* The probe point of a mark, as pmtap-run names one that the kernel refused. */
const char *mark_point(struct arena *arena, const struct mark *mark);
/* NULL if it was never taken. */
const struct edge *round_edge(const struct round *round, size_t from, size_t to, bool is_stalled);
bool edge_is_notable(const struct edge *edge);
