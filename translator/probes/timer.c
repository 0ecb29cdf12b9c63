// SPDX-License-Identifier: GPL-2.0-only
#include "probes/family.h"

#include <inttypes.h>

#define SECOND INT64_C(1000000000)
/* A faster timer could leave its CPU no time for anything else. */
#define SHORTEST_NS INT64_C(100000)
#define LONGEST_NS (SECOND * 86400 * 365)
#define MOST_JIFFIES INT64_C(1000000000)

/* A form's detail is its unit in nanoseconds, or this. */
enum {
    UNIT_JIFFIES = 0
};

static void add_timer(const struct probe_request *request, int64_t interval, int64_t randomize,
                      bool in_jiffies)
{
    struct site *site = request_add_site(request, PLACE_TIMER, PT_FAMILY_TIMER);
    site->timer.interval = (uint64_t)interval;
    site->timer.randomize = (uint64_t)randomize;
    site->timer.in_jiffies = in_jiffies;
    site->identity = arena_printf(request->resolver->arena, "timer %" PRId64 " %" PRId64 " %d", interval,
                                  randomize, in_jiffies);
}

static void resolve_interval(const struct probe_request *request)
{
    bool in_jiffies = request->detail == UNIT_JIFFIES;
    int64_t unit = in_jiffies ? 1 : request->detail;
    int64_t least = in_jiffies ? 1 : (SHORTEST_NS + unit - 1) / unit;
    int64_t most = in_jiffies ? MOST_JIFFIES : LONGEST_NS / unit;
    const struct point_component *spread = request_component(request, "randomize");
    int64_t interval, randomize = 0;
    if (request_number(request, &request->point->components.items[1], least, most, &interval) &&
        (!spread || request_number(request, spread, 0, interval, &randomize)))
        add_timer(request, interval * unit, randomize * unit, in_jiffies);
}

static void resolve_rate(const struct probe_request *request)
{
    int64_t rate;
    if (request_number(request, request_component(request, "hz"), 1, SECOND / SHORTEST_NS, &rate))
        add_timer(request, SECOND / rate, 0, false);
}

static void resolve_tick(const struct probe_request *request)
{
    request_add_site(request, PLACE_TICK, PT_FAMILY_TICK)->identity = "timer.profile";
}

// clang-format off
#define INTERVAL(name, unit)                       \
    {"timer." name "(N)", resolve_interval, unit}, \
    {"timer." name "(N).randomize(N)", resolve_interval, unit}
// clang-format on

const struct probe_form timer_forms[] = {
    INTERVAL("s", SECOND),
    INTERVAL("sec", SECOND),
    INTERVAL("ms", SECOND / 1000),
    INTERVAL("msec", SECOND / 1000),
    INTERVAL("us", 1000),
    INTERVAL("usec", 1000),
    INTERVAL("ns", 1),
    INTERVAL("nsec", 1),
    INTERVAL("jiffies", UNIT_JIFFIES),
    {"timer.hz(N)", resolve_rate, 0},
    {"timer.profile", resolve_tick, 0},
    {"timer.profile.tick", resolve_tick, 0},
    {0},
};
