// SPDX-License-Identifier: GPL-2.0-only
/* perf.*.counter("name"), which never fires: it names a counter for @perf. */
#include "probes/family.h"

#include <string.h>

/* SystemTap's words, where perf's differ by more than "-" for "_". */
static const struct {
    const char *ours, *perf;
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
        if (strcmp(renamed[i].ours, name) == 0)
            return renamed[i].perf;
    char *word = arena_strdup(request->resolver->arena, name);
    for (char *at = word; (at = strchr(at, '_'));)
        *at = '-';
    return word;
}

static void add_counter(const struct probe_request *request, struct event_spec event)
{
    struct site *site = request_add_site(request, PLACE_NEVER, PT_FAMILY_COUNT);
    site->counter_name = request_component(request, "counter")->argument->text;
    site->counter = event;
}

static void add_named_counter(const struct probe_request *request, const char *name)
{
    struct probe_resolver *resolver = request->resolver;
    struct event_spec event;
    struct error *error = events_resolve(resolver->arena, resolver->target, name, &event);
    if (!error) {
        add_counter(request, event);
        return;
    }
    resolver_miss(resolver, request->point->span, D_EVENT, "%s", error->message);
    resolver->miss.fix = error->hint ? arena_strdup(resolver->arena, error->hint) : NULL;
    error_free(error);
}

static void resolve_generic(const struct probe_request *request)
{
    add_named_counter(request, perf_word(request, 2));
}

static void resolve_cache(const struct probe_request *request)
{
    struct arena *arena = request->resolver->arena;
    const char *cache = perf_word(request, 2), *operation = perf_word(request, 3),
               *result = perf_word(request, 4);
    if (strcmp(result, "access") == 0)
        add_named_counter(request, arena_printf(arena, "%s-%s%s", cache, operation,
                                                strcmp(operation, "prefetch") == 0 ? "es" : "s"));
    else
        add_named_counter(request, arena_printf(arena, "%s-%s-%s", cache, operation, result));
}

static void resolve_event(const struct probe_request *request)
{
    add_named_counter(request, request_component(request, "event")->argument->text);
}

static void resolve_numbers(const struct probe_request *request)
{
    int64_t type;
    if (!request_number(request, request_component(request, "type"), 0, UINT32_MAX, &type))
        return;
    struct probe_point event = *request->point;
    event.components.count--;
    add_counter(request, (struct event_spec){
                             .name = point_text(request->resolver->arena, &event),
                             .kind = PT_EVENT_CORE,
                             .type = (uint32_t)type,
                             .config = (uint64_t)request_component(request, "config")->argument->number,
                         });
}

const struct probe_form perf_forms[] = {
    {"perf.hw._.counter(S)", resolve_generic, 0},
    {"perf.sw._.counter(S)", resolve_generic, 0},
    {"perf.hw_cache._._._.counter(S)", resolve_cache, 0},
    {"perf.event(S).counter(S)", resolve_event, 0},
    {"perf.type(N).config(N).counter(S)", resolve_numbers, 0},
    {0},
};
