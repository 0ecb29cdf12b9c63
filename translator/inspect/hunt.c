// SPDX-License-Identifier: GPL-2.0-only
#include "inspect/hunt.h"

#include "inspect/flow.h"

#include <inttypes.h>
#include <string.h>

enum {
    MOST_ROUNDS = 40,
    MOST_MISSES = 3, /* rounds in a row without the stall */
    CONTEXT = 3,     /* instructions listed on each side of the culprit */
    LONGEST_LISTING = 60,
    COOL_LOOP = 50000, /* instructions in a round: few enough to have a probe on each */
};

static struct arena *arena_of(const struct hunt *hunt)
{
    return &hunt->stall->arena;
}

static size_t length_of(const struct hunt *hunt)
{
    return hunt->function->instructions.count;
}

static bool *new_set(const struct hunt *hunt)
{
    return ARENA_ARRAY(arena_of(hunt), bool, length_of(hunt));
}

static size_t set_size(const struct hunt *hunt, const bool *set)
{
    size_t size = 0;
    for (size_t i = 0; i < length_of(hunt); i++)
        size += set[i];
    return size;
}

static void give_up(struct hunt *hunt, const char *why)
{
    VEC_PUSH_IN(arena_of(hunt), &hunt->stall->notes, why);
    hunt->is_over = true;
}

static void begin_round(struct hunt *hunt)
{
    const struct atlas *atlas = &hunt->round.atlas;
    hunt->round = (struct round){hunt->round.request,
                                 .atlas = {atlas->arena, atlas->target, .debuginfo = atlas->debuginfo}};
    for (int i = MARK_ENTRY; i <= MARK_RETURN; i++)
        VEC_PUSH_IN(arena_of(hunt), &hunt->round.marks, (struct mark){0});
}

void hunt_start(struct hunt *hunt, const struct stall_request *request, struct target *target,
                struct debuginfo *debuginfo, struct stall *stall)
{
    *hunt =
        (struct hunt){stall, .round = {request, .atlas = {&stall->arena, target, .debuginfo = debuginfo}}};
    stall->events = request->events;
    begin_round(hunt);
}

static struct stall_step step_of(struct hunt *hunt, const struct edge *edge, size_t first, size_t last)
{
    const struct function *function = hunt->function;
    struct stall_step step = {.function = function->name,
                              .module = function->module,
                              .calls = edge->calls,
                              .visits = edge->visits,
                              .is_stalled = edge->is_stalled,
                              .counts = ARENA_ARRAY(arena_of(hunt), uint64_t, hunt->stall->events.count)};
    step.first_offset = function->instructions.items[first].offset;
    step.last_offset = function->instructions.items[last].offset;
    for (size_t i = 0; i < hunt->stall->events.count; i++)
        step.counts[i] = edge->sums[i] > 0 ? ((uint64_t)edge->sums[i] + edge->calls / 2) / edge->calls : 0;
    for (size_t i = first; !step.file && i <= last && i <= first + CONTEXT; i++) {
        const struct listed_instruction start =
            atlas_list(&hunt->atlas, function, &function->instructions.items[i]);
        step.file = start.file;
        step.line = start.line;
    }
    return step;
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
    hunt->tried = new_set(hunt);
    hunt->stretch = new_set(hunt);
    hunt->destination = NULL;
    hunt->is_narrowed = false;
    size_t last = length_of(hunt) - 1;
    while (last && function->instructions.items[last].is_padding)
        last--;
    memset(hunt->stretch, true, last + 1);
    struct stall_step step = step_of(hunt, &hunt->edge, 0, last);
    step.is_whole = true;
    VEC_PUSH_IN(arena_of(hunt), &hunt->stall->path, step);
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
    bool *marked = new_set(hunt), any_fired = false;
    VEC_EACH(edge, &hunt->round.edges)
        any_fired |= is_own_mark(hunt, edge->to);
    VEC_EACH(mark, &hunt->round.marks) {
        if (mark->function != hunt->function || !any_fired)
            continue;
        marked[mark->index] = true;
        VEC_EACH(point, refused)
            marked[mark->index] &= strcmp(*point, mark_point(arena_of(hunt), mark)) != 0;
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
    bool *between = flow_between(arena_of(hunt), hunt->function, from, to, marked);
    for (size_t i = 0; i < length_of(hunt); i++)
        between[i] &= hunt->stretch[i];
    return set_size(hunt, between) ? between : NULL;
}

static bool is_worse(const struct edge *edge, const struct edge *other)
{
    return !other || edge->is_stalled > other->is_stalled ||
           (edge->is_stalled == other->is_stalled && edge->sums[0] > other->sums[0]);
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

/* The stretch's one call, or OUTSIDE. `is_alone`: nothing else in the stretch could stall. */
static size_t only_call(const struct hunt *hunt, size_t *calls, bool *is_alone)
{
    size_t found = OUTSIDE;
    *calls = 0;
    *is_alone = true;
    for (size_t i = 0; i < length_of(hunt); i++) {
        if (hunt->stretch[i] && flow_leaves(hunt->function, i)) {
            found = i;
            ++*calls;
        } else if (hunt->stretch[i]) {
            *is_alone &= hunt->function->instructions.items[i].is_harmless;
        }
    }
    return *calls == 1 ? found : OUTSIDE;
}

static bool *without(const struct hunt *hunt, const bool *set, const bool *others)
{
    bool *rest = new_set(hunt);
    for (size_t i = 0; i < length_of(hunt); i++)
        rest[i] = set[i] && !others[i];
    return rest;
}

/* A loop that can neither stall nor call is entered only to tell its cost from the stall's, and only if cool.
 */
static bool enters_loops(const struct hunt *hunt)
{
    const bool *loops = flow_loops(arena_of(hunt), hunt->function, hunt->stretch, new_set(hunt));
    for (size_t i = 0; i < length_of(hunt); i++)
        if (loops[i] && (flow_leaves(hunt->function, i) ||
                         (hunt->edge.is_stalled && !hunt->function->instructions.items[i].is_harmless)))
            return true;
    return hunt->edge.is_stalled && hunt->edge.sums[1] <= COOL_LOOP;
}

/* The untried instructions of the stretch that run least often. */
static bool *candidates_of(const struct hunt *hunt)
{
    const bool *untried = without(hunt, hunt->stretch, hunt->tried);
    bool *cut = new_set(hunt);
    if (hunt->from.function == hunt->function)
        cut[hunt->from.index] = true;
    for (;;) {
        const bool *loops = flow_loops(arena_of(hunt), hunt->function, hunt->stretch, cut);
        bool *candidates = without(hunt, untried, loops);
        const bool *entries = flow_loop_entries(arena_of(hunt), hunt->function, loops);
        if (set_size(hunt, candidates) || !enters_loops(hunt) || !set_size(hunt, entries))
            return candidates;
        for (size_t i = 0; i < length_of(hunt); i++)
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
    VEC_PUSH_IN(arena_of(hunt), &hunt->round.marks, mark);
    return hunt->round.marks.count - 1;
}

/* Then a long loop, which is too hot to probe, cannot hide a stall that lies beside it. */
static bool has_light_loops(const struct hunt *hunt)
{
    const bool *loops = flow_loops(arena_of(hunt), hunt->function, hunt->stretch, new_set(hunt));
    bool may_stall = false;
    for (size_t i = 0; i < length_of(hunt); i++) {
        const bool is_harmless = hunt->function->instructions.items[i].is_harmless;
        if (hunt->stretch[i] && (flow_leaves(hunt->function, i) || (loops[i] && !is_harmless)))
            return false;
        may_stall |= hunt->stretch[i] && !is_harmless;
    }
    return may_stall && set_size(hunt, loops);
}

/* Every candidate if they are few; otherwise those that start blocks or make calls, evenly thinned. */
static void place_marks(struct hunt *hunt, const bool *candidates)
{
    begin_round(hunt);
    hunt->round.has_light_loops = has_light_loops(hunt);
    hunt->from_number = hunt->from.function ? add_mark(hunt, hunt->from) : MARK_ENTRY;
    hunt->to_number = hunt->to.function ? add_mark(hunt, hunt->to) : MARK_RETURN;
    const bool *plain = without(hunt, candidates, flow_landmarks(arena_of(hunt), hunt->function));
    if (set_size(hunt, candidates) > MOST_NEW_MARKS && set_size(hunt, plain) < set_size(hunt, candidates))
        candidates = without(hunt, candidates, plain);
    const size_t count = set_size(hunt, candidates);
    for (size_t i = 0, seen = 0; i < length_of(hunt); i++)
        if (candidates[i] && seen++ * MOST_NEW_MARKS % count < MOST_NEW_MARKS)
            add_mark(hunt, (struct mark){hunt->function, i, false});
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
    const size_t call = only_call(hunt, &calls, &is_alone);
    const bool *candidates = candidates_of(hunt);
    struct function *callee = call != OUTSIDE && hunt->is_narrowed ? callee_at(hunt, call) : NULL;
    const bool is_in_loop =
        callee && flow_loops(arena_of(hunt), hunt->function, hunt->stretch, new_set(hunt))[call];
    if (callee && callee->code.count && (!set_size(hunt, candidates) || (is_alone && !is_in_loop))) {
        hunt->before_callee = is_alone ? NULL : arena_copy(arena_of(hunt), hunt, sizeof(*hunt));
        TRY(enter(hunt, callee));
        candidates = candidates_of(hunt);
    }
    if (set_size(hunt, candidates))
        place_marks(hunt, candidates);
    else if (calls && hunt->edge.is_stalled)
        give_up(hunt, "the stall may be in a callee of these instructions, where probes cannot follow");
    else
        hunt->is_over = true;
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
    hunt->stretch[only_call(hunt, &calls, &is_alone)] = false;
    hunt->is_over = true;
}

struct error *hunt_advance(struct hunt *hunt, const string_vec *refused)
{
    const bool is_first = !hunt->stall->rounds;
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
        give_up(hunt, arena_printf(arena_of(hunt), "the search was ended after %d rounds", MOST_ROUNDS));
    return hunt->is_over ? NULL : plan_round(hunt);
}

/* The kernel takes no probe on some instructions, so a stretch may have ends that cannot be the cause. */
static void find_ends(const struct hunt *hunt, size_t *first, size_t *last)
{
    for (int harmless_too = !hunt->edge.is_stalled; harmless_too < 2; harmless_too++) {
        *first = OUTSIDE;
        for (size_t i = 0; i < length_of(hunt); i++) {
            if (hunt->stretch[i] && (harmless_too || flow_leaves(hunt->function, i) ||
                                     !hunt->function->instructions.items[i].is_harmless)) {
                *first = *first == OUTSIDE ? i : *first;
                *last = i;
            }
        }
        if (*first != OUTSIDE)
            return;
    }
}

static enum stall_verdict verdict_of(const struct hunt *hunt)
{
    const struct stall_times *times = &hunt->stall->times;
    if (!hunt->root)
        return STALL_NO_CALLS;
    if (hunt->edge.is_stalled)
        return STALL_FOUND;
    if (times->running_ns >= times->sleeping_ns && times->running_ns >= times->interrupted_ns)
        return STALL_WORKING;
    return times->sleeping_ns >= times->interrupted_ns ? STALL_SLEEPING : STALL_INTERRUPTED;
}

void hunt_finish(struct hunt *hunt)
{
    struct stall *stall = hunt->stall;
    stall->verdict = verdict_of(hunt);
    if (!hunt->is_over)
        give_up(hunt, "the search was cut short, so this is only as far as it came");
    if (!hunt->root)
        return;
    size_t first = 0, last = 0, calls;
    bool is_alone;
    find_ends(hunt, &first, &last);
    only_call(hunt, &calls, &is_alone);
    struct stall_step step = step_of(hunt, &hunt->edge, first, last);
    /* Without loops or calls, what was left out at the ends is known to have run. */
    const uint64_t most = (last - first + 1) * hunt->edge.visits / hunt->edge.calls;
    bool *cut = new_set(hunt);
    if (hunt->from.function == hunt->function)
        cut[hunt->from.index] = true;
    const bool *loops = flow_loops(arena_of(hunt), hunt->function, hunt->stretch, cut);
    if (!calls && !set_size(hunt, loops) && step.counts[1] > most &&
        strcmp(stall->events.items[1], "instructions") == 0)
        step.counts[1] = most;
    if (stall->verdict == STALL_FOUND && set_size(hunt, loops) &&
        !memchr(loops + first, true, last - first + 1))
        VEC_PUSH_IN(arena_of(hunt), &stall->notes,
                    "the culprit's figures include a hot loop beside it, which was not probed");
    if (hunt->is_narrowed || stall->verdict == STALL_FOUND)
        VEC_PUSH_IN(arena_of(hunt), &stall->path, step);
    for (size_t i = first > CONTEXT ? first - CONTEXT : 0;
         stall->verdict == STALL_FOUND && i <= last + CONTEXT && i < length_of(hunt) &&
         stall->listing.count < LONGEST_LISTING;
         i++)
        VEC_PUSH_IN(arena_of(hunt), &stall->listing,
                    atlas_list(&hunt->atlas, hunt->function, &hunt->function->instructions.items[i]));
}

const char *hunt_progress(const struct hunt *hunt)
{
    if (!hunt->root)
        return "measuring whole calls";
    return arena_printf(arena_of(hunt), "%zu probes among %zu instructions of %s%s",
                        hunt->round.marks.count - 2, set_size(hunt, hunt->stretch), hunt->function->name,
                        hunt->misses ? ", again" : "");
}
