// SPDX-License-Identifier: GPL-2.0-only
#include "loader/counters.h"

#include "base/file.h"
#include "loader/control_thread.h"
#include "loader/encodings.h"
#include "loader/samplers.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/ioctl.h>

struct planner {
    struct arena *arena;
    const struct manifest *manifest;
    struct pt_config config;
    struct counter_plan plan;
    uint32_t most_counters;
    uint32_t by_default; /* a bit for each counter that nobody named */
};

/* Each column has a counter of its own; a script's event shares any that is the same. */
static struct error *add_counter(struct planner *planner, const struct manifest_event *event, bool shares,
                                 pt_u8 *index)
{
    struct pt_config *config = &planner->config;
    struct pt_counter_config counter;
    TRY(encodings_add(planner->arena, event, config, &counter));
    for (*index = 0; *index < config->counter_count; ++*index)
        if (shares && memcmp(&config->counters[*index], &counter, sizeof(counter)) == 0)
            return NULL;
    if (config->counter_count >= planner->most_counters)
        return error_new("cannot count '%s': a run takes at most %d events", event->name,
                         PT_MAX_NAMED_EVENTS);
    planner->plan.names[*index] = event->name;
    planner->by_default |= (uint32_t) !!(event->uses & EVENT_BY_DEFAULT) << *index;
    config->counters[config->counter_count++] = counter;
    return NULL;
}

static struct error *add_script_events(struct planner *planner, const struct manifest *manifest,
                                       bool per_call)
{
    for (size_t i = 0; i < manifest->script_events.count && i < PT_MAX_EVENTS; i++) {
        const struct manifest_event *event = &manifest->script_events.items[i];
        if (!!(event->uses & EVENT_PER_CALL) == per_call)
            TRY(add_counter(planner, event, true, &planner->config.script_events[i]));
    }
    return NULL;
}

static struct error *add_sampler(struct planner *planner, const struct manifest_sampler *sampler)
{
    struct pt_config *config = &planner->config;
    if (config->sampler_count == PT_MAX_SAMPLERS)
        return error_new("cannot sample '%s': a run takes at most %d sampling probes", sampler->event.name,
                         PT_MAX_SAMPLERS);
    struct pt_sampler_config *planned = &config->samplers[config->sampler_count++];
    TRY(encodings_add(planner->arena, &sampler->event, config, &planned->counter));
    VEC_PUSH_IN(planner->arena, &planner->plan.samplings,
                (struct sampling){.event = sampler->event.name,
                                  .period = sampler->is_frequency ? 0 : sampler->rate,
                                  .hz = sampler->is_frequency ? sampler->rate : 0});
    return sampler_plan(planner->arena, sampler, &config->encodings[planned->counter.first_encoding],
                        planned);
}

/* Logged calls are timed by a clock that leaves the probes out, as every counter does. */
static struct error *add_log_clock(struct planner *planner)
{
    static const struct manifest_event clock = {.name = "wall-ns", .kind = PT_EVENT_WALL_NS};
    struct pt_config *config = &planner->config;
    const uint32_t before = config->counter_count;
    pt_u8 index;
    planner->most_counters++;
    TRY(add_counter(planner, &clock, true, &index));
    planner->most_counters -= config->counter_count == before;
    config->log_clock = index;
    return NULL;
}

static struct error *make_plan(struct planner *planner, const struct manifest *manifest)
{
    struct pt_config *config = &planner->config;
    pt_u8 index;
    VEC_EACH(event, &manifest->profile_events)
        TRY(add_counter(planner, event, false, &index));
    planner->plan.column_events = manifest->profile_events.items;
    planner->plan.columns = config->profile_counters = config->counter_count;
    TRY(add_script_events(planner, manifest, true));
    if ((config->calls_to_log || config->slowest) && config->profile_counters)
        TRY(add_log_clock(planner));
    config->call_counters = config->counter_count;
    TRY(add_script_events(planner, manifest, false));
    planner->plan.count = config->counter_count;
    VEC_EACH(sampler, &manifest->samplers)
        TRY(add_sampler(planner, sampler));
    return NULL;
}

static bool has_core_pmu(struct arena *arena)
{
    string_vec pmus = {0};
    error_free(folder_list(arena, PMU_FOLDER, &pmus));
    VEC_EACH(pmu, &pmus)
        if (strcmp(*pmu, "cpu") == 0 || file_exists(arena_printf(arena, PMU_FOLDER "/%s/cpus", *pmu)))
            return true;
    return false;
}

static const char *cause_of_refusal(struct arena *arena, const struct pt_config *config, int code)
{
    if (config->refusal == PT_REFUSED_NO_SLOT || code == ENOSPC)
        return "the PMU has no free counter for it: there are more events than counters, or another user has "
               "pinned them (the NMI watchdog does, until sysctl kernel.nmi_watchdog=0)";
    if (config->refusal == PT_REFUSED_IMPLAUSIBLE)
        return arena_printf(arena,
                            "the PMU counted %llu over a loop of %llu instructions, so it cannot be trusted "
                            "(a hypervisor may be faking it)",
                            config->seen, config->expected);
    if (code == ENOENT)
        return has_core_pmu(arena) ? "this CPU's PMU does not have that event"
                                   : "this machine has no hardware PMU (a virtual machine often hides it)";
    if (code == EINVAL || code == EOPNOTSUPP)
        return arena_printf(arena, "the PMU's driver does not take that encoding (%s)", strerror(code));
    return strerror(code);
}

static struct error *explain(const struct planner *planner, int code)
{
    const struct pt_config *config = &planner->config;
    if (config->refusal == PT_REFUSED_SAMPLER && config->refused_counter < planner->plan.samplings.count)
        return error_new("cannot sample '%s': %s",
                         planner->plan.samplings.items[config->refused_counter].event,
                         sampler_refusal(&config->samplers[config->refused_counter], code)
                             ?: cause_of_refusal(planner->arena, config, code));
    if (config->refusal != PT_REFUSED_NOTHING && config->refused_counter < planner->plan.count)
        return error_new("cannot count '%s': %s", planner->plan.names[config->refused_counter],
                         cause_of_refusal(planner->arena, config, code));
    return control_thread_failure(code, "cannot set the module up");
}

static bool falls_back(const struct planner *planner, int code)
{
    /* That passes, and the next run would count. */
    if (code == ENOMEM)
        return false;
    const struct pt_config *config = &planner->config;
    /* Counters that are merely taken can be freed, so that stays an error. */
    if (config->refusal == PT_REFUSED_SAMPLER)
        return config->refused_counter < config->sampler_count && (code == ENOENT || code == EOPNOTSUPP) &&
               !(config->samplers[config->refused_counter].fields & ~PT_SAMPLE_STACK) &&
               planner->manifest->samplers.items[config->refused_counter].event.uses & EVENT_BY_DEFAULT;
    return (config->refusal == PT_REFUSED_COUNTER || config->refusal == PT_REFUSED_IMPLAUSIBLE) &&
           config->refused_counter < PT_MAX_EVENTS && planner->by_default >> config->refused_counter & 1;
}

/* The manifest with a clock in place of what was refused. */
static struct manifest with_clock(const struct planner *planner)
{
    struct manifest timed = *planner->manifest;
    struct manifest_event clock = {.name = "cpu-ns", .kind = PT_EVENT_CPU_NS};
    if (planner->config.refusal != PT_REFUSED_SAMPLER) {
        timed.profile_events.items = arena_copy(planner->arena, &clock, sizeof(clock));
        timed.profile_events.count = 1;
        return timed;
    }
    timed.samplers.items = arena_copy(planner->arena, timed.samplers.items,
                                      timed.samplers.count * sizeof(*timed.samplers.items));
    struct manifest_event *sampled = &timed.samplers.items[planner->config.refused_counter].event;
    *sampled = (struct manifest_event){.name = "cpu-clock"};
    VEC_PUSH_IN(planner->arena, &sampled->encodings,
                {"", PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_CPU_CLOCK});
    return timed;
}

struct error *counters_configure(struct arena *arena, int device, const struct manifest *manifest,
                                 struct pt_config *config, struct counter_plan *plan)
{
    struct planner planner = {
        .arena = arena, .manifest = manifest, .config = *config, .most_counters = PT_MAX_NAMED_EVENTS};
    TRY(make_plan(&planner, manifest));
    if (ioctl(device, PT_REQUEST_CONFIGURE, &planner.config) == 0) {
        *config = planner.config;
        *plan = planner.plan;
        for (size_t i = 0; i < plan->samplings.count; i++)
            plan->samplings.items[i].precise = config->samplers[i].precise;
        return NULL;
    }

    const int code = errno;
    struct error *error = explain(&planner, code);
    if (!falls_back(&planner, code))
        return error;
    const char *why = arena_printf(arena, "%s; %s", error->message,
                                   planner.config.refusal == PT_REFUSED_SAMPLER
                                       ? "sampling on the CPU clock (cpu-clock) instead"
                                       : "measuring time on the CPU (cpu-ns) instead, so there is no IPC");
    error_free(error);
    const struct manifest timed = with_clock(&planner);
    TRY(counters_configure(arena, device, &timed, config, plan));
    VEC_PUSH_IN(arena, &plan->fallbacks, why);
    return NULL;
}
