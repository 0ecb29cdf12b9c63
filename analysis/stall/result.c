// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/stall/result.h"

#include "analysis/annotate.h"
#include "analysis/flow.h"
#include "analysis/stall/range.h"

#include <string.h>

enum {
    CONTEXT = 3, /* instructions listed on each side of the culprit */
    LONGEST_LISTING = 60,
};

struct stall_step stall_result_step(struct stall_search *search, size_t first, size_t last)
{
    const struct edge *edge = &search->edge;
    struct function *function = search->function;
    struct stall_step step = {.function = function->name,
                              .module = function->module,
                              .calls = edge->calls,
                              .visits = edge->visits,
                              .is_stalled = edge->is_stalled,
                              .counts =
                                  ARENA_ARRAY(&search->stall->arena, uint64_t, search->stall->events.count)};
    step.first_offset = function->instructions.items[first].offset;
    step.last_offset = function->instructions.items[last].offset;
    for (size_t i = 0; i < search->stall->events.count; i++)
        step.counts[i] = edge->sums[i] > 0 ? ((uint64_t)edge->sums[i] + edge->calls / 2) / edge->calls : 0;
    for (size_t i = first; !step.file && i <= last && i <= first + CONTEXT; i++) {
        const struct listed_instruction start =
            annotate(&search->symtab, function, &function->instructions.items[i]);
        step.file = start.file;
        step.line = start.line;
    }
    return step;
}

/* The kernel takes no probe on some instructions, so a range may have ends that cannot be the cause. */
static void find_ends(const struct stall_search *search, size_t *first, size_t *last)
{
    for (int any_kind = !search->edge.is_stalled; any_kind < 2; any_kind++) {
        *first = OUTSIDE;
        for (size_t i = 0; i < set_limit(search); i++) {
            if (search->range[i] && (any_kind || flow_leaves(search->function, i) ||
                                     !search->function->instructions.items[i].is_register_only)) {
                *first = *first == OUTSIDE ? i : *first;
                *last = i;
            }
        }
        if (*first != OUTSIDE)
            return;
    }
}

static enum stall_verdict verdict_of(const struct stall_search *search)
{
    const struct stall_times *times = &search->stall->times;
    if (!search->root)
        return STALL_NO_CALLS;
    if (search->edge.is_stalled)
        return STALL_FOUND;
    if (times->running_ns >= times->sleeping_ns && times->running_ns >= times->interrupted_ns)
        return STALL_WORKING;
    return times->sleeping_ns >= times->interrupted_ns ? STALL_SLEEPING : STALL_INTERRUPTED;
}

/* Without loops or calls, what was left out at the ends is known to have run. */
static void trim_instructions(const struct stall_search *search, size_t length, struct stall_step *step)
{
    size_t calls;
    bool is_alone;
    range_only_call(search, &calls, &is_alone);
    const uint64_t most = length * search->edge.visits / search->edge.calls;
    if (!calls && step->counts[1] > most && strcmp(search->stall->events.items[1], "instructions") == 0)
        step->counts[1] = most;
}

static void list_code(struct stall_search *search, size_t first, size_t last)
{
    struct stall *stall = search->stall;
    for (size_t i = first > CONTEXT ? first - CONTEXT : 0;
         i <= last + CONTEXT && i < set_limit(search) && stall->listing.count < LONGEST_LISTING; i++)
        VEC_PUSH_IN(&stall->arena, &stall->listing,
                    annotate(&search->symtab, search->function, &search->function->instructions.items[i]));
}

void stall_result_finish(struct stall_search *search)
{
    struct stall *stall = search->stall;
    stall->verdict = verdict_of(search);
    if (!search->is_over)
        VEC_PUSH_IN(&stall->arena, &stall->notes,
                    "the search was cut short, so this is only as far as it came");
    if (!search->root)
        return;
    size_t first = 0, last = 0;
    find_ends(search, &first, &last);
    struct stall_step step = stall_result_step(search, first, last);
    const bool *loops = range_loops(search, range_start(search));
    if (!set_size(search, loops))
        trim_instructions(search, last - first + 1, &step);
    else if (stall->verdict == STALL_FOUND && !memchr(loops + first, true, last - first + 1))
        VEC_PUSH_IN(&stall->arena, &stall->notes,
                    "the culprit's figures include a hot loop beside it, which was not probed");
    if (search->is_narrowed || stall->verdict == STALL_FOUND)
        VEC_PUSH_IN(&stall->arena, &stall->path, step);
    if (stall->verdict == STALL_FOUND)
        list_code(search, first, last);
}
