// SPDX-License-Identifier: GPL-2.0-only
/*
 * `pmtap stall`: the search. It holds a stretch of one function, which is what lay between two marks. Each
 * round marks instructions in the stretch, and the costliest edge becomes the next. A stretch that is only a
 * call is exchanged for the callee. Loops are marked last, from the outside in, and only if they stall or
 * make calls.
 */
#pragma once

#include "analysis/stall/run.h"

struct hunt {
    struct stall *stall; /* the result, which owns the memory */
    struct round round;
    const struct function *root;

    struct function *function;
    struct atlas atlas; /* of the round that the function is from */
    bool *stretch, *tried;
    struct mark from, to;          /* with no function, the root's entry and return */
    size_t from_number, to_number; /* among the round's marks */
    struct edge edge;              /* the stretch's figures */
    struct function *destination;  /* of an indirect call at `from` */
    bool is_narrowed, is_over;
    unsigned misses;
    const struct hunt *before_callee; /* as it was, if the caller had another suspect beside the call */
};

void hunt_start(struct hunt *hunt, const struct stall_request *request, struct target *target,
                struct debuginfo *debuginfo, struct stall *stall);
/* After a run of `round`, in which the kernel refused those points: prepares the next, or sets `is_over`. */
MUST_CHECK struct error *hunt_advance(struct hunt *hunt, const string_vec *refused);
/* What the next round will do, for a person who is waiting. */
const char *hunt_progress(const struct hunt *hunt);
