// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/stall/range.h"

#include "analysis/flow.h"

size_t set_limit(const struct hunt *hunt)
{
    return hunt->function->instructions.count;
}

bool *set_new(const struct hunt *hunt)
{
    return ARENA_ARRAY(&hunt->stall->arena, bool, set_limit(hunt));
}

size_t set_size(const struct hunt *hunt, const bool *set)
{
    size_t size = 0;
    for (size_t i = 0; i < set_limit(hunt); i++)
        size += set[i];
    return size;
}

bool *set_without(const struct hunt *hunt, const bool *set, const bool *others)
{
    bool *rest = set_new(hunt);
    for (size_t i = 0; i < set_limit(hunt); i++)
        rest[i] = set[i] && !others[i];
    return rest;
}

bool *stretch_start(const struct hunt *hunt)
{
    bool *start = set_new(hunt);
    if (hunt->from.function == hunt->function)
        start[hunt->from.index] = true;
    return start;
}

bool *stretch_loops(const struct hunt *hunt, const bool *cut)
{
    return flow_loops(&hunt->stall->arena, hunt->function, hunt->stretch, cut);
}

size_t stretch_only_call(const struct hunt *hunt, size_t *calls, bool *is_alone)
{
    size_t found = OUTSIDE;
    *calls = 0;
    *is_alone = true;
    for (size_t i = 0; i < set_limit(hunt); i++) {
        if (hunt->stretch[i] && flow_leaves(hunt->function, i)) {
            found = i;
            ++*calls;
        } else if (hunt->stretch[i]) {
            *is_alone &= hunt->function->instructions.items[i].is_harmless;
        }
    }
    return *calls == 1 ? found : OUTSIDE;
}
