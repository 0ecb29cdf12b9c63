// SPDX-License-Identifier: GPL-2.0-only
/* Whether a row's calls went another way in one run than in the other, as far as the call trees show. */
#include "base/table.h"
#include "results/diff.h"

/* Each question reads both trees, and any row may ask. */
#define MOST_WORK 1e8

static const char *source_label(struct arena *arena, const struct profile_row *row)
{
    return function_label(arena, row->module, diff_source_name(arena, row->name), 0);
}

/* For each path, whether it is the row's or lies below one that is. */
static bool *paths_within(struct arena *arena, const struct profile *profile, const struct profile_row *row)
{
    bool *within = ARENA_ARRAY(arena, bool, profile->paths.count);
    for (size_t i = 0; i < profile->paths.count; i++) {
        const struct call_path *path = &profile->paths.items[i];
        within[i] = &profile->rows.items[path->row] == row || (path->caller >= 0 && within[path->caller]);
    }
    return within;
}

/* The functions that the run measured, and that the row's calls never came to. The others map to NULL. */
static struct table unreached_functions(struct arena *arena, const struct profile *profile,
                                        const struct profile_row *row)
{
    struct table functions = {0};
    VEC_EACH(label, &profile->uncalled)
        table_set(arena, &functions, *label, label);
    VEC_EACH(each, &profile->rows)
        table_set(arena, &functions, source_label(arena, each), each);
    const bool *within = paths_within(arena, profile, row);
    for (size_t i = 0; i < profile->paths.count; i++)
        if (within[i])
            table_set(arena, &functions,
                      source_label(arena, &profile->rows.items[profile->paths.items[i].row]), NULL);
    return functions;
}

double diff_cost_of_other_callees(const struct diff *diff, const struct profile_row *const rows[2],
                                  size_t side, size_t event)
{
    const struct profile *own = diff->profiles[side], *other = diff->profiles[!side];
    if ((double)diff->rows.count * (double)(own->paths.count + other->paths.count + other->uncalled.count) >
        MOST_WORK)
        return 0;
    AUTO_ARENA struct arena arena = {0};
    const struct table unreached = unreached_functions(&arena, other, rows[!side]);
    const bool *within = paths_within(&arena, own, rows[side]);
    const int column = profile_event_index(own, diff->events.items[event]);
    bool *counted = ARENA_ARRAY(&arena, bool, own->paths.count);
    double cost = 0;
    for (size_t i = 0; i < own->paths.count; i++) {
        const struct call_path *path = &own->paths.items[i];
        if (path->caller < 0 || !within[path->caller])
            continue;
        counted[i] =
            counted[path->caller] || table_get(&unreached, source_label(&arena, &own->rows.items[path->row]));
        cost += counted[i] && !counted[path->caller] ? (double)path->total[column] : 0;
    }
    return cost;
}
