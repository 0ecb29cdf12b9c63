// SPDX-License-Identifier: GPL-2.0-only
#include "events/pmu.h"

#include "base/file.h"

#include <string.h>

static string_vec names_in(struct arena *arena, const char *folder)
{
    string_vec names = {0};
    error_free(folder_list(arena, folder, &names));
    return names;
}

pmu_vec pmus_of(struct arena *arena, const struct target *target)
{
    const char *devices = arena_printf(arena, "%s/sys/bus/event_source/devices", target->root);
    const string_vec names = names_in(arena, devices);
    pmu_vec pmus = {0};
    VEC_EACH(name, &names)
        VEC_PUSH_IN(arena, &pmus, {arena, *name, arena_printf(arena, "%s/%s", devices, *name)});
    return pmus;
}

char *pmu_file(const struct pmu *pmu, const char *folder, const char *name)
{
    return file_read_value(pmu->arena, arena_printf(pmu->arena, "%s/%s/%s", pmu->folder, folder, name));
}

/* Files such as NAME.unit describe an event, and are none. */
string_vec pmu_names(const struct pmu *pmu, const char *folder)
{
    string_vec all = names_in(pmu->arena, arena_printf(pmu->arena, "%s/%s", pmu->folder, folder)),
               names = {0};
    VEC_EACH(name, &all)
        if (!strchr(*name, '.'))
            VEC_PUSH_IN(pmu->arena, &names, *name);
    return names;
}

const char *pmu_event(const struct pmu *pmu, const char *name)
{
    const string_vec events = pmu_names(pmu, "events");
    VEC_EACH(event, &events)
        if (strcasecmp(*event, name) == 0)
            return *event;
    return NULL;
}

bool pmu_is_core(const struct pmu *pmu)
{
    return strcmp(pmu->name, "cpu") == 0 || pmu_file(pmu, ".", "cpus");
}

enum pt_event_kind pmu_kind(const struct pmu *pmu)
{
    return !pmu_is_core(pmu) && pmu_file(pmu, ".", "cpumask") ? PT_EVENT_PACKAGE : PT_EVENT_CORE;
}
