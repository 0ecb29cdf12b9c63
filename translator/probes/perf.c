// SPDX-License-Identifier: GPL-2.0-only
/* perf.*.sample(N) and .hz(N), which fire at a counter's overflow; and .counter("name"), which names one. */
#include "probes/family.h"

#include <linux/perf_event.h>
#include <string.h>

/* SystemTap's, for a point that gives none. */
#define DEFAULT_PERIOD 1000000

/* A form's detail. */
enum perf_use {
    FOR_COUNTING,
    AT_PERIOD,
    AT_FREQUENCY,
    AT_DEFAULT_PERIOD,
};

/* SystemTap's words, where perf's differ by more than "-" for "_". */
static const struct {
    const char *systemtap, *perf;
} renamed[] = {
    {"cpu_cycles", "cycles"},
    {"page_faults_min", "minor-faults"},
    {"page_faults_maj", "major-faults"},
    {"l1d", "L1-dcache"},
    {"l1i", "L1-icache"},
    {"ll", "LLC"},
    {"dtlb", "dTLB"},
    {"itlb", "iTLB"},
    {"bpu", "branch"},
    {"read", "load"},
    {"write", "store"},
    {"miss", "misses"},
};

static const char *perf_word(const struct probe_request *request, size_t component)
{
    const char *name = request->point->components.items[component].name;
    for (size_t i = 0; i < COUNT_OF(renamed); i++)
        if (strcmp(renamed[i].systemtap, name) == 0)
            return renamed[i].perf;
    char *word = arena_strdup(request->resolver->arena, name);
    for (char *at = word; (at = strchr(at, '_'));)
        *at = '-';
    return word;
}

static void add_sampler(const struct probe_request *request, struct event_spec event)
{
    const __auto_type components = &request->point->components;
    bool is_frequency = request->detail == AT_FREQUENCY;
    int64_t rate = DEFAULT_PERIOD;
    if (request->detail != AT_DEFAULT_PERIOD &&
        !request_number(request, &components->items[components->count - 1], 1,
                        is_frequency ? PT_MAX_SAMPLE_HZ : INT64_MAX, &rate))
        return;
    if (event.kind == PT_EVENT_CPU_NS) {
        const char *name = event.name;
        event = events_by_numbers(request->resolver->arena, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK);
        event.name = name;
    } else if (event.kind != PT_EVENT_CORE) {
        resolver_miss(request->resolver, request->point->span, D_EVENT, "%s cannot be sampled: %s",
                      event.name,
                      event.kind == PT_EVENT_PACKAGE ? "it is counted once for a whole package of CPUs"
                                                     : "of the clocks, only cpu-ns runs on a CPU");
        return;
    }
    struct site *site = request_add_site(request, PLACE_SAMPLE, PT_FAMILY_PERF);
    site->perf.event = event;
    site->perf.sample_rate = (uint64_t)rate;
    site->perf.rate_is_frequency = is_frequency;
}

static void add_event(const struct probe_request *request, struct event_spec event)
{
    if (request->detail != FOR_COUNTING) {
        add_sampler(request, event);
        return;
    }
    struct site *site = request_add_site(request, PLACE_NEVER, PT_FAMILY_PERF);
    site->perf.counter_name = request_component(request, "counter")->argument->text;
    site->perf.event = event;
}

static void add_named_event(const struct probe_request *request, const char *name)
{
    struct probe_resolver *resolver = request->resolver;
    struct event_spec event;
    struct error *error = events_resolve(resolver->arena, resolver->target, name, &event);
    if (!error) {
        add_event(request, event);
        return;
    }
    resolver->searched_widely = true;
    resolver_miss(resolver, request->point->span, D_EVENT, "%s", error->message);
    resolver->miss.fix = error->hint ? arena_strdup(resolver->arena, error->hint) : NULL;
    error_free(error);
}

static void resolve_generic(const struct probe_request *request)
{
    add_named_event(request, perf_word(request, 2));
}

static void resolve_cache(const struct probe_request *request)
{
    struct arena *arena = request->resolver->arena;
    const char *cache = perf_word(request, 2), *operation = perf_word(request, 3),
               *result = perf_word(request, 4);
    if (strcmp(result, "access") == 0)
        add_named_event(request, arena_printf(arena, "%s-%s%s", cache, operation,
                                              strcmp(operation, "prefetch") == 0 ? "es" : "s"));
    else
        add_named_event(request, arena_printf(arena, "%s-%s-%s", cache, operation, result));
}

static void resolve_event(const struct probe_request *request)
{
    add_named_event(request, request_component(request, "event")->argument->text);
}

static void resolve_numbers(const struct probe_request *request)
{
    int64_t type;
    if (!request_number(request, request_component(request, "type"), 0, UINT32_MAX, &type))
        return;
    struct arena *arena = request->resolver->arena;
    struct probe_point point = *request->point;
    point.components.count -= request->detail != AT_DEFAULT_PERIOD;
    struct event_spec event = events_by_numbers(
        arena, (uint32_t)type, (uint64_t)request_component(request, "config")->argument->number);
    event.name = point_text(arena, &point);
    add_event(request, event);
}

static void resolve_default(const struct probe_request *request)
{
    size_t before = request->sites->count;
    add_named_event(request, "cycles");
    if (request->sites->count > before)
        request->sites->items[before]->perf.event_is_default = true;
}

static void resolve_clock(const struct probe_request *request)
{
    add_named_event(request, "cpu-clock");
}

// clang-format off
#define PERF_FORMS(start, resolve)                \
    {start ".counter(S)", resolve, FOR_COUNTING}, \
    {start ".sample(N)", resolve, AT_PERIOD},     \
    {start ".hz(N)", resolve, AT_FREQUENCY},      \
    {start, resolve, AT_DEFAULT_PERIOD}
// clang-format on

const struct probe_form perf_forms[] = {
    PERF_FORMS("perf.hw._", resolve_generic),
    PERF_FORMS("perf.sw._", resolve_generic),
    PERF_FORMS("perf.hw_cache._._._", resolve_cache),
    PERF_FORMS("perf.event(S)", resolve_event),
    PERF_FORMS("perf.type(N).config(N)", resolve_numbers),
    {"perf.sample(N)", resolve_default, AT_PERIOD},
    {"perf.hz(N)", resolve_default, AT_FREQUENCY},
    {"timer.profile.freq.hz(N)", resolve_clock, AT_FREQUENCY},
    {0},
};
