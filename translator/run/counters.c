// SPDX-License-Identifier: GPL-2.0-only
#include "run/counters.h"

#include "base/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

#define PMU_FOLDER "/sys/bus/event_source/devices"

struct planner {
    struct arena *arena;
    struct pt_config config;
    struct counter_plan plan;
    uint32_t by_default; /* a bit for each counter that nobody named */
};

static struct error *read_package_cpus(struct arena *arena, const char *pmu,
                                       struct pt_counter_config *counter)
{
    char *list = file_read_value(arena, arena_printf(arena, PMU_FOLDER "/%s/cpumask", pmu));
    while (list && *list >= '0' && *list <= '9') {
        unsigned long first = strtoul(list, &list, 10),
                      last = *list == '-' ? strtoul(list + 1, &list, 10) : first;
        for (unsigned long cpu = first; cpu <= last; cpu++) {
            if (counter->package_count == PT_MAX_PACKAGES)
                return error_new("the PMU %s has more than %d packages", pmu, PT_MAX_PACKAGES);
            counter->package_cpus[counter->package_count++] = (pt_u16)cpu;
        }
        list += *list == ',';
    }
    return counter->package_count ? NULL : error_new("the PMU %s names no CPU to count on", pmu);
}

/* The kernel numbers PMUs as they register, so a type is good for one boot only. */
static struct error *encode(struct arena *arena, const struct manifest_event *event,
                            struct pt_counter_config *counter)
{
    *counter = (struct pt_counter_config){.kind = event->kind,
                                          .type = event->type,
                                          .exclude = event->exclude,
                                          .config = event->config,
                                          .config1 = event->config1,
                                          .config2 = event->config2};
    if (!*event->pmu)
        return NULL;
    const char *type = file_read_value(arena, arena_printf(arena, PMU_FOLDER "/%s/type", event->pmu));
    if (!type)
        return error_new("cannot count '%s': this machine has no PMU named %s", event->name, event->pmu);
    counter->type = (pt_u32)strtoul(type, NULL, 10);
    return event->kind == PT_EVENT_PACKAGE ? read_package_cpus(arena, event->pmu, counter) : NULL;
}

/* Each column has a counter of its own; a script's event shares any that is the same. */
static struct error *add_counter(struct planner *planner, const struct manifest_event *event, bool shares,
                                 pt_u8 *index)
{
    struct pt_config *config = &planner->config;
    struct pt_counter_config counter;
    TRY(encode(planner->arena, event, &counter));
    for (*index = 0; *index < config->counter_count; ++*index)
        if (shares && memcmp(&config->counters[*index], &counter, sizeof(counter)) == 0)
            return NULL;
    if (config->counter_count == PT_MAX_EVENTS)
        return error_new("cannot count '%s': a run takes at most %d events", event->name, PT_MAX_EVENTS);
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

static struct error *make_plan(struct planner *planner, const struct manifest *manifest)
{
    struct pt_config *config = &planner->config;
    pt_u8 index;
    VEC_EACH(event, &manifest->profile_events)
        TRY(add_counter(planner, event, false, &index));
    planner->plan.columns = config->profile_counters = config->counter_count;
    TRY(add_script_events(planner, manifest, true));
    config->call_counters = config->counter_count;
    TRY(add_script_events(planner, manifest, false));
    planner->plan.count = config->counter_count;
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
    if (config->refusal == PT_REFUSED_NO_SLOT)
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
    if (config->refusal != PT_REFUSED_NOTHING && config->refused_counter < planner->plan.count)
        return error_new("cannot count '%s': %s", planner->plan.names[config->refused_counter],
                         cause_of_refusal(planner->arena, config, code));
    if (code == ENOMEM)
        return error_hint(error_new("the kernel cannot spare the memory that this run needs"),
                          "make the script's arrays, MAXSTRINGLEN or the buffers (-s) smaller");
    return error_errno(code, "cannot set the module up");
}

struct error *counters_configure(struct arena *arena, int device, const struct manifest *manifest,
                                 struct pt_config *config, struct counter_plan *plan)
{
    struct planner planner = {.arena = arena, .config = *config};
    TRY(make_plan(&planner, manifest));
    if (ioctl(device, PT_REQUEST_CONFIGURE, &planner.config) == 0) {
        *config = planner.config;
        *plan = planner.plan;
        return NULL;
    }

    /* Counters that are merely taken can be freed, so that stays an error. */
    bool falls_back =
        (planner.config.refusal == PT_REFUSED_COUNTER || planner.config.refusal == PT_REFUSED_IMPLAUSIBLE) &&
        planner.by_default >> planner.config.refused_counter & 1;
    struct error *error = explain(&planner, errno);
    if (!falls_back)
        return error;
    const char *why = arena_printf(
        arena, "%s; measuring time on the CPU (cpu-ns) instead, so there is no IPC", error->message);
    error_free(error);

    struct manifest_event clock = {.name = "cpu-ns", .pmu = "", .kind = PT_EVENT_CPU_NS};
    struct manifest timed = *manifest;
    timed.profile_events.items = &clock;
    timed.profile_events.count = 1;
    TRY(counters_configure(arena, device, &timed, config, plan));
    plan->fallback = why;
    return NULL;
}
