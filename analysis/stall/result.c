// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/stall/result.h"

#include "analysis/flow.h"
#include "analysis/stall/range.h"

#include <string.h>

enum {
    CONTEXT = 3, /* instructions listed on each side of the culprit */
    LONGEST_LISTING = 60,
};

struct stall_step findings_step(struct hunt *hunt, size_t first, size_t last)
{
    const struct edge *edge = &hunt->edge;
    const struct function *function = hunt->function;
    struct stall_step step = {.function = function->name,
                              .module = function->module,
                              .calls = edge->calls,
                              .visits = edge->visits,
                              .is_stalled = edge->is_stalled,
                              .counts =
                                  ARENA_ARRAY(&hunt->stall->arena, uint64_t, hunt->stall->events.count)};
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

/* The kernel takes no probe on some instructions, so a stretch may have ends that cannot be the cause. */
static void find_ends(const struct hunt *hunt, size_t *first, size_t *last)
{
    for (int harmless_too = !hunt->edge.is_stalled; harmless_too < 2; harmless_too++) {
        *first = OUTSIDE;
        for (size_t i = 0; i < set_limit(hunt); i++) {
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

/* Without loops or calls, what was left out at the ends is known to have run. */
static void trim_instructions(const struct hunt *hunt, size_t length, struct stall_step *step)
{
    size_t calls;
    bool is_alone;
    stretch_only_call(hunt, &calls, &is_alone);
    const uint64_t most = length * hunt->edge.visits / hunt->edge.calls;
    if (!calls && step->counts[1] > most && strcmp(hunt->stall->events.items[1], "instructions") == 0)
        step->counts[1] = most;
}

static void list_code(struct hunt *hunt, size_t first, size_t last)
{
    struct stall *stall = hunt->stall;
    for (size_t i = first > CONTEXT ? first - CONTEXT : 0;
         i <= last + CONTEXT && i < set_limit(hunt) && stall->listing.count < LONGEST_LISTING; i++)
        VEC_PUSH_IN(&stall->arena, &stall->listing,
                    atlas_list(&hunt->atlas, hunt->function, &hunt->function->instructions.items[i]));
}

void findings_finish(struct hunt *hunt)
{
    struct stall *stall = hunt->stall;
    stall->verdict = verdict_of(hunt);
    if (!hunt->is_over)
        VEC_PUSH_IN(&stall->arena, &stall->notes,
                    "the search was cut short, so this is only as far as it came");
    if (!hunt->root)
        return;
    size_t first = 0, last = 0;
    find_ends(hunt, &first, &last);
    struct stall_step step = findings_step(hunt, first, last);
    const bool *loops = stretch_loops(hunt, stretch_start(hunt));
    if (!set_size(hunt, loops))
        trim_instructions(hunt, last - first + 1, &step);
    else if (stall->verdict == STALL_FOUND && !memchr(loops + first, true, last - first + 1))
        VEC_PUSH_IN(&stall->arena, &stall->notes,
                    "the culprit's figures include a hot loop beside it, which was not probed");
    if (hunt->is_narrowed || stall->verdict == STALL_FOUND)
        VEC_PUSH_IN(&stall->arena, &stall->path, step);
    if (stall->verdict == STALL_FOUND)
        list_code(hunt, first, last);
}
