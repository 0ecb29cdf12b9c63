// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/stall/range.h"

#include "analysis/flow.h"

size_t set_limit(const struct stall_search *search)
{
    return search->function->instructions.count;
}

bool *set_new(const struct stall_search *search)
{
    return ARENA_ARRAY(&search->stall->arena, bool, set_limit(search));
}

size_t set_size(const struct stall_search *search, const bool *set)
{
    size_t size = 0;
    for (size_t i = 0; i < set_limit(search); i++)
        size += set[i];
    return size;
}

bool *set_without(const struct stall_search *search, const bool *set, const bool *others)
{
    bool *rest = set_new(search);
    for (size_t i = 0; i < set_limit(search); i++)
        rest[i] = set[i] && !others[i];
    return rest;
}

bool *range_start(const struct stall_search *search)
{
    bool *start = set_new(search);
    if (search->from.function == search->function)
        start[search->from.index] = true;
    return start;
}

bool *range_loops(const struct stall_search *search, const bool *cut)
{
    return flow_loops(&search->stall->arena, search->function, search->range, cut);
}

size_t range_only_call(const struct stall_search *search, size_t *calls, bool *is_alone)
{
    size_t found = OUTSIDE;
    *calls = 0;
    *is_alone = true;
    for (size_t i = 0; i < set_limit(search); i++) {
        if (search->range[i] && flow_leaves(search->function, i)) {
            found = i;
            ++*calls;
        } else if (search->range[i]) {
            *is_alone &= search->function->instructions.items[i].is_register_only;
        }
    }
    return *calls == 1 ? found : OUTSIDE;
}
