// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/stall/search.h"

#include "analysis/flow.h"
#include "analysis/stall/placement.h"
#include "analysis/stall/range.h"
#include "analysis/stall/result.h"

#include <inttypes.h>
#include <string.h>

#define CLOCK "cpu-ns"
#define SLOWEST_CYCLE_NS 1.5 /* of a CPU that is at work */

enum {
    MOST_RUNS = 40,
    MOST_MISSES = 3, /* rounds in a row without the stall */
};

static void end_with_note(struct stall_search *search, const char *why)
{
    VEC_PUSH_IN(&search->stall->arena, &search->stall->notes, why);
    search->is_over = true;
}

static void begin_run(struct stall_search *search)
{
    const struct symtab *symtab = &search->run.symtab;
    search->run = (struct stall_run){
        search->run.request, .symtab = {symtab->arena, symtab->target, .debuginfo = symtab->debuginfo}};
    for (int i = PROBE_ENTRY; i <= PROBE_RETURN; i++)
        VEC_PUSH_IN(&search->stall->arena, &search->run.probes, (struct stall_probe){0});
}

void stall_search_start(struct stall_search *search, const struct stall_request *request,
                        struct target *target, struct debuginfo *debuginfo, struct stall *stall)
{
    *search = (struct stall_search){
        stall, .run = {request, .symtab = {&stall->arena, target, .debuginfo = debuginfo}}};
    stall->events = request->events;
    begin_run(search);
}

/* Makes all of a function the range, and a step of the path. */
static struct error *enter(struct stall_search *search, struct function *function)
{
    if (!function->instructions.count)
        return error_new("cannot read the code of %s: it is over 128 KiB long, or no longer there",
                         function->name);
    search->symtab = search->run.symtab;
    search->function = function;
    search->tried = set_new(search);
    search->range = set_new(search);
    search->destination = NULL;
    search->is_narrowed = false;
    size_t last = set_limit(search) - 1;
    while (last && function->instructions.items[last].is_padding)
        last--;
    memset(search->range, true, last + 1);
    struct stall_step step = stall_result_step(search, 0, last);
    step.is_whole = true;
    VEC_PUSH_IN(&search->stall->arena, &search->stall->path, step);
    return NULL;
}

static struct error *take_first_run(struct stall_search *search)
{
    const struct stall_run *run = &search->run;
    const struct edge *all = stall_run_edge(run, PROBE_RETURN, PROBE_RETURN, false),
                      *stalled = stall_run_edge(run, PROBE_RETURN, PROBE_RETURN, true);
    struct function *root = all && run->root ? symtab_function_at(&run->symtab, run->root) : NULL;
    search->is_over = !root || !edge_is_notable(all);
    if (!root)
        return NULL;
    search->stall->calls = all->calls;
    search->stall->times = run->times;
    search->edge = edge_is_notable(stalled) ? *stalled : *all;
    search->root = root;
    TRY(enter(search, root));
    /* The probe at its entry is there already. */
    search->tried[0] = true;
    return NULL;
}

/*
 * Cycles stop while a CPU waits in hlt, mwait, wfi or their like, so then only a clock shows the stall.
 */
static bool seems_to_halt(const struct stall_run *run)
{
    const struct edge *all = stall_run_edge(run, PROBE_RETURN, PROBE_RETURN, false);
    if (!all || run->request->judged || !strstr(run->request->events.items[0], "cycles") ||
        strpbrk(strchrnul(run->request->events.items[0], ':'), "ukh") ||
        edge_is_notable(stall_run_edge(run, PROBE_RETURN, PROBE_RETURN, true)))
        return false;
    const double halted_ns = (double)run->times.running_ns - (double)all->cost * SLOWEST_CYCLE_NS;
    return halted_ns >= (double)all->calls * LEAST_STALL && halted_ns >= NOTABLE_STALL;
}

static void judge_by_time(struct stall_search *search)
{
    struct stall *stall = search->stall;
    struct stall_request *request = arena_copy(&stall->arena, search->run.request, sizeof(*request));
    request->events = (string_vec){0};
    VEC_EACH(event, &stall->events) {
        request->judged = strcmp(*event, CLOCK) == 0 ? request->events.count : request->judged;
        VEC_PUSH_IN(&stall->arena, &request->events, *event);
    }
    if (!request->judged) {
        request->judged = request->events.count;
        VEC_PUSH_IN(&stall->arena, &request->events, CLOCK);
    }
    VEC_PUSH_IN(&stall->arena, &stall->notes,
                "cycles did not count for much of these calls' time, as when a CPU halts, so the search went "
                "by " CLOCK);
    stall->events = request->events;
    search->run.request = request;
    begin_run(search);
}

static bool is_own_probe(const struct stall_search *search, size_t number)
{
    return search->run.probes.items[number].function == search->function;
}

static size_t index_of(const struct stall_search *search, size_t number)
{
    return is_own_probe(search, number) ? search->run.probes.items[number].index : OUTSIDE;
}

/* The instructions that had a probe. It may never have fired, and then no call went that way. */
static bool *probes_in_place(const struct stall_search *search, const string_vec *refused)
{
    bool *probed = set_new(search), any_fired = false;
    VEC_EACH(edge, &search->run.edges)
        any_fired |= is_own_probe(search, edge->to);
    VEC_EACH(probe, &search->run.probes) {
        if (probe->function != search->function || !any_fired)
            continue;
        probed[probe->index] = true;
        VEC_EACH(point, refused)
            probed[probe->index] &= strcmp(*point, stall_probe_point(&search->stall->arena, probe)) != 0;
    }
    return probed;
}

/* The part of the range that the edge covers; NULL if it lies outside. */
static bool *range_of(const struct stall_search *search, const struct edge *edge, const bool *probed)
{
    const size_t from = index_of(search, edge->from), to = index_of(search, edge->to);
    const bool comes_in = edge->from == search->from_number, goes_out = edge->to == search->to_number;
    if (edge->from == PROBE_RETURN || (from == OUTSIDE ? !comes_in : !search->range[from]) ||
        (to == OUTSIDE && !goes_out) ||
        (from != OUTSIDE && search->function->instructions.items[from].flow == FLOW_RETURN))
        return NULL;
    bool *between = flow_between(&search->stall->arena, search->function, from, to, probed);
    for (size_t i = 0; i < set_limit(search); i++)
        between[i] &= search->range[i];
    return set_size(search, between) ? between : NULL;
}

static bool is_worse(const struct edge *edge, const struct edge *other)
{
    return !other || edge->is_stalled > other->is_stalled ||
           (edge->is_stalled == other->is_stalled && edge->cost > other->cost);
}

/* False if no edge is worth following. */
static bool narrow(struct stall_search *search, const string_vec *refused)
{
    const struct stall_run *run = &search->run;
    const bool *probed = probes_in_place(search, refused);
    const struct edge *worst = NULL;
    bool *range = NULL;
    VEC_EACH(edge, &run->edges) {
        bool *covered =
            edge_is_notable(edge) && edge->is_stalled >= search->edge.is_stalled && is_worse(edge, worst)
                ? range_of(search, edge, probed)
                : NULL;
        if (covered) {
            worst = edge;
            range = covered;
        }
    }
    if (!worst)
        return false;
    VEC_EACH(probe, &run->probes)
        if (probe->function == search->function)
            search->tried[probe->index] = true;
    search->is_narrowed |= set_size(search, range) < set_size(search, search->range);
    search->range = range;
    search->edge = *worst;
    search->from = run->probes.items[worst->from];
    search->to = run->probes.items[worst->to];
    search->destination = is_own_probe(search, worst->from) && worst->destination
                              ? symtab_function_at(&run->symtab, worst->destination)
                              : NULL;
    return true;
}

static struct function *callee_at(struct stall_search *search, size_t call)
{
    const struct instruction *instruction = &search->function->instructions.items[call];
    if (instruction->via_register)
        return search->from.function == search->function && search->from.index == call ? search->destination
                                                                                       : NULL;
    const struct function *callee = symtab_callee(&search->symtab, instruction);
    /* Only the latest run has the code of this function's callees. */
    return callee ? symtab_same_function(&search->run.symtab, callee) : NULL;
}

static struct error *plan_run(struct stall_search *search)
{
    size_t calls;
    bool is_alone;
    const size_t call = range_only_call(search, &calls, &is_alone);
    const bool *candidates = placement_candidates(search);
    struct function *callee = call != OUTSIDE && search->is_narrowed ? callee_at(search, call) : NULL;
    const bool is_in_loop = callee && range_loops(search, set_new(search))[call];
    if (callee && callee->code.count && (!set_size(search, candidates) || (is_alone && !is_in_loop))) {
        search->before_callee = is_alone ? NULL : arena_copy(&search->stall->arena, search, sizeof(*search));
        TRY(enter(search, callee));
        candidates = placement_candidates(search);
    }
    if (set_size(search, candidates)) {
        begin_run(search);
        placement_add_probes(search, candidates);
    } else if (calls && search->edge.is_stalled) {
        end_with_note(search,
                      "the stall may be in a callee of these instructions, where probes cannot follow");
    } else {
        search->is_over = true;
    }
    return NULL;
}

/* After a run in which no part of the callee held the stall. */
static bool stalled_outside_callee(const struct stall_search *search)
{
    VEC_EACH(edge, &search->run.edges)
        if (edge->from != PROBE_RETURN && edge->is_stalled && edge_is_notable(edge))
            return search->before_callee && !search->is_narrowed;
    return false;
}

/* What is left is beside the call, where the kernel takes no probe. */
static void clear_callee(struct stall_search *search)
{
    size_t calls;
    bool is_alone;
    *search = *search->before_callee;
    search->stall->path.count--;
    search->range[range_only_call(search, &calls, &is_alone)] = false;
    search->is_over = true;
}

struct error *stall_search_advance(struct stall_search *search, const string_vec *refused)
{
    const bool is_first = !search->root;
    if (is_first && seems_to_halt(&search->run)) {
        judge_by_time(search);
        search->stall->rounds++;
        return NULL;
    }
    if (is_first)
        TRY(take_first_run(search));
    search->stall->rounds++;
    if (is_first || narrow(search, refused)) {
        search->misses = 0;
    } else if (!search->edge.is_stalled) {
        search->is_over = true;
    } else if (stalled_outside_callee(search)) {
        clear_callee(search);
    } else if (++search->misses == MOST_MISSES) {
        end_with_note(search,
                      "no smaller stretch held the stall: it is spread over this one, or did not come again");
    } else {
        /* The same probes, since a rare stall may come next time. */
        const struct stall_run last = search->run;
        begin_run(search);
        search->run.probes = last.probes;
        search->run.has_register_loops = last.has_register_loops;
        return NULL;
    }
    if (!search->is_over && search->stall->rounds == MOST_RUNS)
        end_with_note(search,
                      arena_printf(&search->stall->arena, "the search was ended after %d rounds", MOST_RUNS));
    return search->is_over ? NULL : plan_run(search);
}

const char *stall_search_progress(const struct stall_search *search)
{
    if (!search->root)
        return "measuring whole calls";
    return arena_printf(&search->stall->arena, "%zu probes among %zu instructions of %s%s",
                        search->run.probes.count - 2, set_size(search, search->range), search->function->name,
                        search->misses ? ", again" : "");
}
