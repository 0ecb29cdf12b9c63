// SPDX-License-Identifier: GPL-2.0-only
#include "events/events.h"

#include <linux/perf_event.h>
#include <string.h>

struct error *events_split(struct arena *arena, const char *list, string_vec *names)
{
    bool in_terms = false;
    for (const char *start = list, *end = list;; end++) {
        in_terms ^= *end == '/';
        if (*end && (*end != ',' || in_terms))
            continue;
        if (end == start)
            return error_new("the list of events '%s' has an empty name", list);
        VEC_PUSH_IN(arena, names, arena_strndup(arena, start, (size_t)(end - start)));
        if (!*end)
            return NULL;
        start = end + 1;
    }
}

struct error *events_resolve(struct arena *arena, struct target *target, const char *name,
                             struct event_spec *spec)
{
    static const struct event_spec known[] = {
        {.name = "cycles", .type = PERF_TYPE_HARDWARE, .config = PERF_COUNT_HW_CPU_CYCLES},
        {.name = "instructions", .type = PERF_TYPE_HARDWARE, .config = PERF_COUNT_HW_INSTRUCTIONS},
        {.name = "cpu-ns", .kind = PT_EVENT_CPU_NS},
        {.name = "wall-ns", .kind = PT_EVENT_WALL_NS},
        {.name = "offcpu-ns", .kind = PT_EVENT_OFFCPU_NS},
    };
    (void)arena, (void)target;
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (strcmp(name, known[i].name) == 0) {
            *spec = known[i];
            return NULL;
        }
    }
    return error_new("unknown event '%s'", name);
}
