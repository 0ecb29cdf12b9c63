// SPDX-License-Identifier: GPL-2.0-only
#include "sema/passes.h"

static void reach(struct sema *sema, struct routine *routine, routine_vec *reached)
{
    if (routine->visit != sema->visit)
        VEC_PUSH(reached, routine);
    routine->visit = sema->visit;
}

void graph_reach(struct sema *sema, struct routine *start, routine_vec *reached)
{
    size_t next = reached->count;
    sema->visit++;
    reach(sema, start, reached);
    for (; next < reached->count; next++) {
        const struct routine *routine = reached->items[next];
        VEC_EACH(callee, &routine->callees)
            reach(sema, *callee, reached);
    }
}
