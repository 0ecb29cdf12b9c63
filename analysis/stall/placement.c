// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/stall/placement.h"

#include "analysis/flow.h"
#include "analysis/stall/range.h"

enum {
    COLD_LOOP = 50000, /* instructions in a run: few enough to have a probe on each */
};

/* A loop that can neither stall nor call is entered only if it is cold, to tell its cost from the stall's. */
static bool enters_loops(const struct stall_search *search)
{
    const bool *loops = range_loops(search, set_new(search));
    for (size_t i = 0; i < set_limit(search); i++)
        if (loops[i] &&
            (flow_leaves(search->function, i) ||
             (search->edge.is_stalled && !search->function->instructions.items[i].is_register_only)))
            return true;
    return search->edge.is_stalled && search->edge.sums[1] <= COLD_LOOP;
}

bool *placement_candidates(const struct stall_search *search)
{
    bool *untried = set_without(search, search->range, search->tried);
    /* x86 runs a probed instruction with interrupts off, so a halt there would never end. */
    for (size_t i = 0; i < set_limit(search); i++)
        untried[i] &= !search->function->instructions.items[i].halts;
    bool *cut = range_start(search);
    for (;;) {
        const bool *loops = range_loops(search, cut);
        bool *candidates = set_without(search, untried, loops);
        const bool *entries = flow_loop_entries(&search->stall->arena, search->function, loops);
        if (set_size(search, candidates) || !enters_loops(search) || !set_size(search, entries))
            return candidates;
        for (size_t i = 0; i < set_limit(search); i++)
            cut[i] |= entries[i];
    }
}

/* Returns its number. */
static size_t add_probe(struct stall_search *search, struct stall_probe probe)
{
    for (size_t number = PROBE_RETURN + 1; number < search->run.probes.count; number++)
        if (search->run.probes.items[number].function == probe.function &&
            search->run.probes.items[number].index == probe.index)
            return number;
    probe.ends_call =
        probe.function == search->root && probe.function->instructions.items[probe.index].flow == FLOW_RETURN;
    VEC_PUSH_IN(&search->stall->arena, &search->run.probes, probe);
    return search->run.probes.count - 1;
}

/* Then a long loop, which is too hot to probe, cannot hide a stall that lies beside it. */
static bool has_register_loops(const struct stall_search *search)
{
    const bool *loops = range_loops(search, set_new(search));
    bool may_stall = false;
    for (size_t i = 0; i < set_limit(search); i++) {
        const bool is_register_only = search->function->instructions.items[i].is_register_only;
        if (search->range[i] && (flow_leaves(search->function, i) || (loops[i] && !is_register_only)))
            return false;
        may_stall |= search->range[i] && !is_register_only;
    }
    return may_stall && set_size(search, loops);
}

void placement_add_probes(struct stall_search *search, const bool *candidates)
{
    search->run.has_register_loops = has_register_loops(search);
    search->from_number = search->from.function ? add_probe(search, search->from) : PROBE_ENTRY;
    search->to_number = search->to.function ? add_probe(search, search->to) : PROBE_RETURN;
    const bool *plain =
        set_without(search, candidates, flow_block_starts(&search->stall->arena, search->function));
    if (set_size(search, candidates) > MOST_NEW_PROBES &&
        set_size(search, plain) < set_size(search, candidates))
        candidates = set_without(search, candidates, plain);
    const size_t count = set_size(search, candidates);
    for (size_t i = 0, seen = 0; i < set_limit(search); i++)
        if (candidates[i] && seen++ * MOST_NEW_PROBES % count < MOST_NEW_PROBES)
            add_probe(search, (struct stall_probe){search->function, i, false});
}
