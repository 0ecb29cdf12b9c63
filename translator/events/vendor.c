// SPDX-License-Identifier: GPL-2.0-only
/* The vendors' own names, from libpfm4. It knows a CPU only by running on it, or by being told a model. */
#include "base/file.h"
#include "events/sources.h"

#include <perfmon/pfmlib_perf_event.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define ARCHITECTURAL "ix86arch"

typedef VEC(pfm_pmu_info_t) model_vec;

/* Those that it has found or been told of; with `all`, every core model in this build. */
static model_vec list_models(struct arena *arena, bool all)
{
    model_vec models = {0};
    for (pfm_pmu_t pmu = PFM_PMU_NONE; pmu < PFM_PMU_MAX; pmu++) {
        pfm_pmu_info_t info = {.size = sizeof(info)};
        if (pfm_get_pmu_info(pmu, &info) == PFM_SUCCESS && info.type != PFM_PMU_TYPE_OS_GENERIC &&
            (all ? info.type == PFM_PMU_TYPE_CORE : info.is_present))
            VEC_PUSH_IN(arena, &models, info);
    }
    return models;
}

/* The library takes its model from the environment. The user's own setting could load another CPU's encoding.
 */
static void initialise(const char *model)
{
    unsetenv("LIBPFM_ENCODE_INACTIVE");
    if (model)
        setenv("LIBPFM_FORCE_PMU", model, 1);
    else
        unsetenv("LIBPFM_FORCE_PMU");
    pfm_initialize();
    unsetenv("LIBPFM_FORCE_PMU");
}

/* The library can be initialised only once in a process, so a child finds out. */
static bool knows_own_cpu(struct arena *arena)
{
    int status = 0;
    pid_t child = fork();
    if (child != 0)
        return child < 0 || waitpid(child, &status, 0) < 0 || status == 0;
    initialise(NULL);
    model_vec models = list_models(arena, false);
    VEC_EACH(info, &models)
        if (info->type == PFM_PMU_TYPE_CORE && strcmp(info->name, ARCHITECTURAL) != 0)
            _exit(0);
    _exit(1);
}

static const char *model_for_own_cpu(struct arena *arena, const struct target *target)
{
    const char *cpuinfo = file_read_value(arena, arena_printf(arena, "%s/proc/cpuinfo", target->root));
    if (!cpuinfo || !strstr(cpuinfo, "GenuineIntel") || knows_own_cpu(arena))
        return NULL;
    notice(
        "notice: libpfm4 does not know this Intel CPU, so only the architectural events have vendor names");
    return ARCHITECTURAL;
}

/* The library takes any start of a name, so the whole name is checked here. */
static struct error *check_model(struct arena *arena, const char *model)
{
    AUTO_STRBUF struct strbuf known = {0};
    model_vec models = list_models(arena, true);
    VEC_EACH(info, &models) {
        if (info->is_present && strcasecmp(info->name, model) == 0)
            return NULL;
        strbuf_printf(&known, " %s", info->name);
    }
    return error_hint(error_new("this build of libpfm4 has no PMU model '%s'", model), "it has:%s",
                      strbuf_text(&known));
}

/* Every call in a process names the same model. */
static struct error *start(struct arena *arena, const struct target *target, const char *model)
{
    static bool started;
    if (!started)
        initialise(model ? model : model_for_own_cpu(arena, target));
    started = true;
    return model ? check_model(arena, model) : NULL;
}

struct error *vendor_encode(struct arena *arena, struct target *target, const char *model, const char *name,
                            struct event_spec *spec, bool *found)
{
    *found = false;
    /* A guest's CPU is not the one that the library sees. */
    if (!model && target->emulated)
        return NULL;
    TRY(start(arena, target, model));
    struct perf_event_attr attr = {0};
    pfm_perf_encode_arg_t argument = {.attr = &attr, .size = sizeof(argument)};
    int result = pfm_get_os_event_encoding(name, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT, &argument);
    if (result == PFM_ERR_NOTFOUND)
        return NULL;
    if (result != PFM_SUCCESS)
        return error_hint(error_new("libpfm4 cannot encode it: %s", pfm_strerror(result)),
                          "'pmtap events %.*s' lists its forms", (int)strcspn(name, ":"), name);

    *found = true;
    *spec = events_by_numbers(arena, attr.type, attr.config);
    spec->exclude = (attr.exclude_user ? PT_EXCLUDE_USER : 0) | (attr.exclude_kernel ? PT_EXCLUDE_KERNEL : 0);
    spec->encodings.items->config1 = attr.config1;
    spec->encodings.items->config2 = attr.config2;
    if (!model)
        sysfs_name_pmu(arena, target, spec);
    return NULL;
}

static void list_event(struct arena *arena, const pfm_pmu_info_t *model, int index, event_listing_vec *events)
{
    pfm_event_info_t event = {.size = sizeof(event)};
    if (pfm_get_event_info(index, PFM_OS_NONE, &event) != PFM_SUCCESS)
        return;
    const char *name = model->type == PFM_PMU_TYPE_CORE
                           ? arena_strdup(arena, event.name)
                           : arena_printf(arena, "%s::%s", model->name, event.name);
    size_t before = events->count;
    for (int i = 0; i < event.nattrs; i++) {
        pfm_event_attr_info_t mask = {.size = sizeof(mask)};
        if (pfm_get_event_attr_info(index, i, PFM_OS_NONE, &mask) == PFM_SUCCESS &&
            mask.type == PFM_ATTR_UMASK)
            VEC_PUSH_IN(arena, events,
                        (struct event_listing){arena_printf(arena, "%s:%s", name, mask.name), model->name,
                                               mask.desc});
    }
    if (events->count == before)
        VEC_PUSH_IN(arena, events, (struct event_listing){name, model->name, event.desc});
}

struct error *vendor_list(struct arena *arena, struct target *target, const char *model,
                          event_listing_vec *events)
{
    if (!model && target->emulated)
        return NULL;
    TRY(start(arena, target, model));
    model_vec models = list_models(arena, false);
    VEC_EACH(info, &models)
        for (int index = info->first_event; index != -1; index = pfm_get_event_next(index))
            list_event(arena, info, index, events);
    return NULL;
}
