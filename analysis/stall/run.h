// SPDX-License-Identifier: GPL-2.0-only
/*
 * One run of the script of `pmtap stall`, which the user sees as a round: some probes in the code, and what
 * it cost to get from each to the next.
 */
#pragma once

#include "analysis/symtab.h"
#include "results/stall.h"

enum {
    /* One visit stalls if it takes this many cycles more than so many for each instruction. */
    LEAST_STALL = 500,
    STALL_RATIO = 20,
    REGISTER_LOOP_STALL_RATIO = 4, /* where every loop works on registers alone */
    /* What a range must cost one call, in cycles, to be worth following. */
    NOTABLE_STALL = 10000,
    MOST_NEW_PROBES = 32,
};

/* The first two probes are the entry and the return of the function that was asked for. */
enum {
    PROBE_ENTRY,
    PROBE_RETURN,
};

struct stall_probe {
    const struct function *function;
    size_t index;   /* of its instruction */
    bool ends_call; /* it returns from the function that was asked for */
};

struct edge {
    size_t from, to; /* probes; from PROBE_RETURN to itself is the whole call */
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
};

struct stall_run {
    const struct stall_request *request;
    VEC(struct stall_probe) probes;
    bool has_register_loops;
    struct symtab symtab;
    VEC(struct edge) edges;
    struct stall_times times;
    uint64_t root; /* the address of the function that was asked for */
};

void stall_run_write_script(const struct stall_run *run, struct strbuf *script);
/* False if the record is not of this script, or is damaged. */
bool stall_run_read(struct stall_run *run, const struct pt_record *record, struct payload *payload);
/* Its probe point, spelt as pmtap-run names one that the kernel refused. */
const char *stall_probe_point(struct arena *arena, const struct stall_probe *probe);
/* NULL if it was never taken. */
const struct edge *stall_run_edge(const struct stall_run *run, size_t from, size_t to, bool is_stalled);
bool edge_is_notable(const struct edge *edge);
