// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/stall/placement.h"

#include "analysis/flow.h"
#include "analysis/stall/range.h"

enum {
    COOL_LOOP = 50000, /* instructions in a round: few enough to have a probe on each */
};

/* A loop that can neither stall nor call is entered only to tell its cost from the stall's, and only if cool.
 */
static bool enters_loops(const struct hunt *hunt)
{
    const bool *loops = stretch_loops(hunt, set_new(hunt));
    for (size_t i = 0; i < set_limit(hunt); i++)
        if (loops[i] && (flow_leaves(hunt->function, i) ||
                         (hunt->edge.is_stalled && !hunt->function->instructions.items[i].is_harmless)))
            return true;
    return hunt->edge.is_stalled && hunt->edge.sums[1] <= COOL_LOOP;
}

bool *marks_candidates(const struct hunt *hunt)
{
    bool *untried = set_without(hunt, hunt->stretch, hunt->tried);
    /* x86 runs a probed instruction with interrupts off, so a halt there would never end. */
    for (size_t i = 0; i < set_limit(hunt); i++)
        untried[i] &= !hunt->function->instructions.items[i].halts;
    bool *cut = stretch_start(hunt);
    for (;;) {
        const bool *loops = stretch_loops(hunt, cut);
        bool *candidates = set_without(hunt, untried, loops);
        const bool *entries = flow_loop_entries(&hunt->stall->arena, hunt->function, loops);
        if (set_size(hunt, candidates) || !enters_loops(hunt) || !set_size(hunt, entries))
            return candidates;
        for (size_t i = 0; i < set_limit(hunt); i++)
            cut[i] |= entries[i];
    }
}

/* Returns its number. */
static size_t add_mark(struct hunt *hunt, struct mark mark)
{
    for (size_t number = MARK_RETURN + 1; number < hunt->round.marks.count; number++)
        if (hunt->round.marks.items[number].function == mark.function &&
            hunt->round.marks.items[number].index == mark.index)
            return number;
    mark.ends_call =
        mark.function == hunt->root && mark.function->instructions.items[mark.index].flow == FLOW_RETURN;
    VEC_PUSH_IN(&hunt->stall->arena, &hunt->round.marks, mark);
    return hunt->round.marks.count - 1;
}

/* Then a long loop, which is too hot to probe, cannot hide a stall that lies beside it. */
static bool has_light_loops(const struct hunt *hunt)
{
    const bool *loops = stretch_loops(hunt, set_new(hunt));
    bool may_stall = false;
    for (size_t i = 0; i < set_limit(hunt); i++) {
        const bool is_harmless = hunt->function->instructions.items[i].is_harmless;
        if (hunt->stretch[i] && (flow_leaves(hunt->function, i) || (loops[i] && !is_harmless)))
            return false;
        may_stall |= hunt->stretch[i] && !is_harmless;
    }
    return may_stall && set_size(hunt, loops);
}

void marks_place(struct hunt *hunt, const bool *candidates)
{
    hunt->round.has_light_loops = has_light_loops(hunt);
    hunt->from_number = hunt->from.function ? add_mark(hunt, hunt->from) : MARK_ENTRY;
    hunt->to_number = hunt->to.function ? add_mark(hunt, hunt->to) : MARK_RETURN;
    const bool *plain = set_without(hunt, candidates, flow_landmarks(&hunt->stall->arena, hunt->function));
    if (set_size(hunt, candidates) > MOST_NEW_MARKS && set_size(hunt, plain) < set_size(hunt, candidates))
        candidates = set_without(hunt, candidates, plain);
    const size_t count = set_size(hunt, candidates);
    for (size_t i = 0, seen = 0; i < set_limit(hunt); i++)
        if (candidates[i] && seen++ * MOST_NEW_MARKS % count < MOST_NEW_MARKS)
            add_mark(hunt, (struct mark){hunt->function, i, false});
}
