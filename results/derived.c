// SPDX-License-Identifier: GPL-2.0-only
#include "results/derived.h"

#include <string.h>

/* The event that counts the attempts of which `misses` counts the failures, by perf's names. */
static const char *attempts_of(struct arena *arena, const char *misses)
{
    static const char *const endings[][2] = {
        {"cache-misses", "cache-references"}, {"branch-misses", "branches"},     {"load-misses", "loads"},
        {"store-misses", "stores"},           {"prefetch-misses", "prefetches"},
    };
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        size_t length = strlen(misses), ending = strlen(endings[i][0]);
        if (length >= ending && strcmp(misses + length - ending, endings[i][0]) == 0)
            return arena_printf(arena, "%.*s%s", (int)(length - ending), misses, endings[i][1]);
    }
    return "";
}

static void offer(struct arena *arena, const struct profile *profile, derived_vec *all,
                  struct derived derived)
{
    if (profile_event_index(profile, derived.over) >= 0 && profile_event_index(profile, derived.under) >= 0)
        VEC_PUSH_IN(arena, all, derived);
}

derived_vec derived_figures(struct arena *arena, const struct profile *profile)
{
    derived_vec all = {0};
    offer(arena, profile, &all, (struct derived){"", "IPC", "instructions", "cycles", 1});
    VEC_EACH(event, &profile->events) {
        if (!strcasestr(*event, "miss"))
            continue;
        offer(arena, profile, &all, (struct derived){*event, "MPKI", *event, "instructions", 1000});
        offer(arena, profile, &all,
              (struct derived){*event, "miss%", *event, attempts_of(arena, *event), 100});
    }
    return all;
}

bool derived_value(const struct profile *profile, const struct profile_row *row,
                   const struct derived *derived, double *value)
{
    if (!profile_ratio(profile, row, derived->over, derived->under, value))
        return false;
    *value *= derived->scale;
    return true;
}
