// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/frame.h"

#include "analysis/flow.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

struct stack_state {
    bool is_reached, has_frame;
    size_t words; /* with a frame, those up to the saved frame register */
};

static bool reads_like(const struct instruction *instruction, const char *pattern)
{
    return fnmatch(pattern, instruction->text, FNM_EXTMATCH) == 0;
}

/* Not reached, if the instruction sets the stack pointer to something unknown. */
static struct stack_state state_after(const struct instruction *instruction, struct stack_state state)
{
    if (state.has_frame && reads_like(instruction, "@(popq %rbp|leave)"))
        return (struct stack_state){true, false, state.words - 1};
    if (state.has_frame)
        return state;
    if (reads_like(instruction, "movq %rsp, %rbp"))
        state.has_frame = true;
    else if (reads_like(instruction, "push*"))
        state.words++;
    else if (reads_like(instruction, "pop@(q *|fq)"))
        state.words--;
    else if (reads_like(instruction, "@(add|sub)q $*, %rsp"))
        state.words += (size_t)((instruction->text[0] == 's' ? 1 : -1) *
                                strtol(strchr(instruction->text, '$') + 1, NULL, 0) / (long)sizeof(uint64_t));
    else if (reads_like(instruction, "*, %rsp"))
        state.is_reached = false;
    return state;
}

size_t frame_words_pushed(const struct function *function, uint64_t address)
{
    const instruction_vec *all = &function->instructions;
    /* A cold part is jumped to from the middle of its function. */
    if (!all->count || strstr(function->name, ".cold"))
        return FRAME_IS_MADE;
    AUTO_FREE struct stack_state *states = xcalloc(all->count, sizeof(*states));
    AUTO_VEC VEC(size_t) pending = {0};
    states[0].is_reached = true;
    VEC_PUSH(&pending, 0);
    while (pending.count) {
        const size_t index = pending.items[--pending.count];
        if (function->start + all->items[index].offset == address)
            return states[index].has_frame ? FRAME_IS_MADE : states[index].words;
        const struct stack_state after = state_after(&all->items[index], states[index]);
        const struct successors next = flow_successors(function, index);
        for (size_t i = 0; after.is_reached && i < next.count; i++) {
            if (!states[next.indexes[i]].is_reached)
                VEC_PUSH(&pending, next.indexes[i]);
            states[next.indexes[i]] = after;
        }
    }
    return FRAME_IS_MADE;
}
