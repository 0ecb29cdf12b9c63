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
    MOST_ROUNDS = 40,
    MOST_MISSES = 3, /* rounds in a row without the stall */
};

static void give_up(struct hunt *hunt, const char *why)
{
    VEC_PUSH_IN(&hunt->stall->arena, &hunt->stall->notes, why);
    hunt->is_over = true;
}

static void begin_round(struct hunt *hunt)
{
    const struct atlas *atlas = &hunt->round.atlas;
    hunt->round = (struct round){hunt->round.request,
                                 .atlas = {atlas->arena, atlas->target, .debuginfo = atlas->debuginfo}};
    for (int i = MARK_ENTRY; i <= MARK_RETURN; i++)
        VEC_PUSH_IN(&hunt->stall->arena, &hunt->round.marks, (struct mark){0});
}

void hunt_start(struct hunt *hunt, const struct stall_request *request, struct target *target,
                struct debuginfo *debuginfo, struct stall *stall)
{
    *hunt =
        (struct hunt){stall, .round = {request, .atlas = {&stall->arena, target, .debuginfo = debuginfo}}};
    stall->events = request->events;
    begin_round(hunt);
}

/* Makes all of a function the stretch, and a step of the path. */
static struct error *enter(struct hunt *hunt, struct function *function)
{
    TRY(atlas_decode(&hunt->round.atlas, function));
    if (!function->instructions.count)
        return error_new("cannot read the code of %s: it is over 128 KiB long, or no longer there",
                         function->name);
    hunt->atlas = hunt->round.atlas;
    hunt->function = function;
    hunt->tried = set_new(hunt);
    hunt->stretch = set_new(hunt);
    hunt->destination = NULL;
    hunt->is_narrowed = false;
    size_t last = set_limit(hunt) - 1;
    while (last && function->instructions.items[last].is_padding)
        last--;
    memset(hunt->stretch, true, last + 1);
    struct stall_step step = findings_step(hunt, 0, last);
    step.is_whole = true;
    VEC_PUSH_IN(&hunt->stall->arena, &hunt->stall->path, step);
    return NULL;
}

static struct error *take_first_round(struct hunt *hunt)
{
    const struct round *round = &hunt->round;
    const struct edge *all = round_edge(round, MARK_RETURN, MARK_RETURN, false),
                      *stalled = round_edge(round, MARK_RETURN, MARK_RETURN, true);
    struct function *root = all && round->root ? atlas_function_at(&round->atlas, round->root) : NULL;
    hunt->is_over = !root || !edge_is_notable(all);
    if (!root)
        return NULL;
    hunt->stall->calls = all->calls;
    hunt->stall->times = round->times;
    hunt->edge = edge_is_notable(stalled) ? *stalled : *all;
    hunt->root = root;
    TRY(enter(hunt, root));
    /* The probe at its entry is there already. */
    hunt->tried[0] = true;
    return NULL;
}

/*
 * Cycles stop while a CPU waits in hlt, mwait, wfi or their like, so then only a clock shows the stall.
 */
static bool seems_to_halt(const struct round *round)
{
    const struct edge *all = round_edge(round, MARK_RETURN, MARK_RETURN, false);
    if (!all || round->request->judged || !strstr(round->request->events.items[0], "cycles") ||
        strchr(round->request->events.items[0], ':') ||
        edge_is_notable(round_edge(round, MARK_RETURN, MARK_RETURN, true)))
        return false;
    const double halted_ns = (double)round->times.running_ns - (double)all->cost * SLOWEST_CYCLE_NS;
    return halted_ns >= (double)all->calls * LEAST_STALL && halted_ns >= NOTABLE_STALL;
}

static void judge_by_time(struct hunt *hunt)
{
    struct stall *stall = hunt->stall;
    struct stall_request *request = arena_copy(&stall->arena, hunt->round.request, sizeof(*request));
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
    hunt->round.request = request;
    begin_round(hunt);
}

static bool is_own_mark(const struct hunt *hunt, size_t number)
{
    return hunt->round.marks.items[number].function == hunt->function;
}

static size_t index_of(const struct hunt *hunt, size_t number)
{
    return is_own_mark(hunt, number) ? hunt->round.marks.items[number].index : OUTSIDE;
}

/* The instructions that had a probe. It may never have fired, and then no call went that way. */
static bool *marks_in_place(const struct hunt *hunt, const string_vec *refused)
{
    bool *marked = set_new(hunt), any_fired = false;
    VEC_EACH(edge, &hunt->round.edges)
        any_fired |= is_own_mark(hunt, edge->to);
    VEC_EACH(mark, &hunt->round.marks) {
        if (mark->function != hunt->function || !any_fired)
            continue;
        marked[mark->index] = true;
        VEC_EACH(point, refused)
            marked[mark->index] &= strcmp(*point, mark_point(&hunt->stall->arena, mark)) != 0;
    }
    return marked;
}

/* The part of the stretch that the edge covers; NULL if it lies outside. */
static bool *stretch_of(const struct hunt *hunt, const struct edge *edge, const bool *marked)
{
    const size_t from = index_of(hunt, edge->from), to = index_of(hunt, edge->to);
    const bool comes_in = edge->from == hunt->from_number, goes_out = edge->to == hunt->to_number;
    if (edge->from == MARK_RETURN || (from == OUTSIDE ? !comes_in : !hunt->stretch[from]) ||
        (to == OUTSIDE && !goes_out) ||
        (from != OUTSIDE && hunt->function->instructions.items[from].flow == FLOW_RETURN))
        return NULL;
    bool *between = flow_between(&hunt->stall->arena, hunt->function, from, to, marked);
    for (size_t i = 0; i < set_limit(hunt); i++)
        between[i] &= hunt->stretch[i];
    return set_size(hunt, between) ? between : NULL;
}

static bool is_worse(const struct edge *edge, const struct edge *other)
{
    return !other || edge->is_stalled > other->is_stalled ||
           (edge->is_stalled == other->is_stalled && edge->cost > other->cost);
}

/* False if no edge is worth following. */
static bool narrow(struct hunt *hunt, const string_vec *refused)
{
    const struct round *round = &hunt->round;
    const bool *marked = marks_in_place(hunt, refused);
    const struct edge *worst = NULL;
    bool *stretch = NULL;
    VEC_EACH(edge, &round->edges) {
        bool *covered =
            edge_is_notable(edge) && edge->is_stalled >= hunt->edge.is_stalled && is_worse(edge, worst)
                ? stretch_of(hunt, edge, marked)
                : NULL;
        if (covered) {
            worst = edge;
            stretch = covered;
        }
    }
    if (!worst)
        return false;
    VEC_EACH(mark, &round->marks)
        if (mark->function == hunt->function)
            hunt->tried[mark->index] = true;
    hunt->is_narrowed |= set_size(hunt, stretch) < set_size(hunt, hunt->stretch);
    hunt->stretch = stretch;
    hunt->edge = *worst;
    hunt->from = round->marks.items[worst->from];
    hunt->to = round->marks.items[worst->to];
    hunt->destination = is_own_mark(hunt, worst->from) && worst->destination
                            ? atlas_function_at(&round->atlas, worst->destination)
                            : NULL;
    return true;
}

static struct function *callee_at(struct hunt *hunt, size_t call)
{
    const struct instruction *instruction = &hunt->function->instructions.items[call];
    if (instruction->via_register)
        return hunt->from.function == hunt->function && hunt->from.index == call ? hunt->destination : NULL;
    const struct function *callee = atlas_callee(&hunt->atlas, hunt->function, instruction);
    /* Only the latest round has the code of this function's callees. */
    return callee ? atlas_same_function(&hunt->round.atlas, callee) : NULL;
}

static struct error *plan_round(struct hunt *hunt)
{
    size_t calls;
    bool is_alone;
    const size_t call = stretch_only_call(hunt, &calls, &is_alone);
    const bool *candidates = marks_candidates(hunt);
    struct function *callee = call != OUTSIDE && hunt->is_narrowed ? callee_at(hunt, call) : NULL;
    const bool is_in_loop = callee && stretch_loops(hunt, set_new(hunt))[call];
    if (callee && callee->code.count && (!set_size(hunt, candidates) || (is_alone && !is_in_loop))) {
        hunt->before_callee = is_alone ? NULL : arena_copy(&hunt->stall->arena, hunt, sizeof(*hunt));
        TRY(enter(hunt, callee));
        candidates = marks_candidates(hunt);
    }
    if (set_size(hunt, candidates)) {
        begin_round(hunt);
        marks_place(hunt, candidates);
    } else if (calls && hunt->edge.is_stalled) {
        give_up(hunt, "the stall may be in a callee of these instructions, where probes cannot follow");
    } else {
        hunt->is_over = true;
    }
    return NULL;
}

/* After a round in which no part of the callee held the stall. */
static bool stalled_outside_callee(const struct hunt *hunt)
{
    VEC_EACH(edge, &hunt->round.edges)
        if (edge->from != MARK_RETURN && edge->is_stalled && edge_is_notable(edge))
            return hunt->before_callee && !hunt->is_narrowed;
    return false;
}

/* What is left is beside the call, where the kernel takes no probe. */
static void clear_callee(struct hunt *hunt)
{
    size_t calls;
    bool is_alone;
    *hunt = *hunt->before_callee;
    hunt->stall->path.count--;
    hunt->stretch[stretch_only_call(hunt, &calls, &is_alone)] = false;
    hunt->is_over = true;
}

struct error *hunt_advance(struct hunt *hunt, const string_vec *refused)
{
    const bool is_first = !hunt->root;
    if (is_first && seems_to_halt(&hunt->round)) {
        judge_by_time(hunt);
        hunt->stall->rounds++;
        return NULL;
    }
    if (is_first)
        TRY(take_first_round(hunt));
    hunt->stall->rounds++;
    if (is_first || narrow(hunt, refused)) {
        hunt->misses = 0;
    } else if (!hunt->edge.is_stalled) {
        hunt->is_over = true;
    } else if (stalled_outside_callee(hunt)) {
        clear_callee(hunt);
    } else if (++hunt->misses == MOST_MISSES) {
        give_up(hunt, "no smaller stretch held the stall: it is spread over this one, or did not come again");
    } else {
        /* The same marks, since a rare stall may come next time. */
        const struct round last = hunt->round;
        begin_round(hunt);
        hunt->round.marks = last.marks;
        hunt->round.has_light_loops = last.has_light_loops;
        return NULL;
    }
    if (!hunt->is_over && hunt->stall->rounds == MOST_ROUNDS)
        give_up(hunt, arena_printf(&hunt->stall->arena, "the search was ended after %d rounds", MOST_ROUNDS));
    return hunt->is_over ? NULL : plan_round(hunt);
}

const char *hunt_progress(const struct hunt *hunt)
{
    if (!hunt->root)
        return "measuring whole calls";
    return arena_printf(&hunt->stall->arena, "%zu probes among %zu instructions of %s%s",
                        hunt->round.marks.count - 2, set_size(hunt, hunt->stretch), hunt->function->name,
                        hunt->misses ? ", again" : "");
}
