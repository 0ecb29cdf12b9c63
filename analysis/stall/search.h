// SPDX-License-Identifier: GPL-2.0-only
/*
 * `pmtap stall`: the search. It holds a range of one function: the instructions between two probes. Each run
 * probes instructions in the range, and the costliest edge becomes the next range. A range that is only a
 * call is exchanged for the callee. Loops are probed last, from the outside in, and only if they stall or
 * make calls.
 */
#pragma once

#include "analysis/stall/run.h"

struct stall_search {
    struct stall *stall; /* the result, which owns the memory */
    struct stall_run run;
    const struct function *root;

    struct function *function;
    struct symtab symtab; /* of the run that the function is from */
    bool *range, *tried;
    struct stall_probe from, to;   /* with no function, the root's entry and return */
    size_t from_number, to_number; /* among the run's probes */
    struct edge edge;              /* the range's figures */
    struct function *destination;  /* of an indirect call at `from` */
    bool is_narrowed, is_over;
    unsigned misses;
    /* The search as it was, if the caller could also stall beside the call. */
    const struct stall_search *before_callee;
};

void stall_search_start(struct stall_search *search, const struct stall_request *request,
                        struct target *target, struct debuginfo *debuginfo, struct stall *stall);
/* After `run`, in which the kernel refused those points: prepares the next, or sets `is_over`. */
MUST_CHECK struct error *stall_search_advance(struct stall_search *search, const string_vec *refused);
/* What the next run will do, for a person who is waiting. */
const char *stall_search_progress(const struct stall_search *search);
