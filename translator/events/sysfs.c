// SPDX-License-Identifier: GPL-2.0-only
/* Which of the PMUs in sysfs a name binds. */
#include "base/strbuf.h"
#include "events/pmu.h"
#include "events/sources.h"

#include <fnmatch.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>

/* A driver numbers the units of one kind, as in uncore_imc_3 or arm_dmc620_10008c000. */
static bool is_in_family(const char *name, const char *family)
{
    if (strpbrk(family, "*?["))
        return fnmatch(family, name, 0) == 0;
    if (strncmp(name, family, strlen(family)) != 0)
        return false;
    const char *number = name + strlen(family);
    if (*number != '_')
        return !number[strspn(number, "0123456789")];
    return strpbrk(number, "0123456789") && !number[1 + strspn(number + 1, "0123456789abcdef")];
}

/* As in perf, "uncore_" may be left out. */
static pmu_vec pmus_named(struct arena *arena, const pmu_vec *all, const char *name)
{
    pmu_vec chosen = {0};
    VEC_EACH(pmu, all) {
        if (strcmp(pmu->name, name) == 0)
            return (pmu_vec){pmu, 1, 1};
        if (*name && (is_in_family(pmu->name, name) ||
                      is_in_family(pmu->name, arena_printf(arena, "uncore_%s", name))))
            VEC_PUSH_IN(arena, &chosen, *pmu);
    }
    return chosen;
}

static const char *list_names(struct arena *arena, const pmu_vec *pmus)
{
    AUTO_STRBUF struct strbuf names = {0};
    VEC_EACH(pmu, pmus)
        strbuf_printf(&names, "%s%s", names.length ? ", " : "", pmu->name);
    return names.length ? arena_strdup(arena, names.data) : "none";
}

/* NULL if their counts add up. A CPU has one counter for an event, and only cores' PMUs share out the CPUs.
 */
static const char *obstacle_to_sum(const struct pmu *first, const struct event_spec *sum,
                                   const struct pmu *next, const struct event_spec *part)
{
    if (part->kind != sum->kind)
        return "only one of them counts on each CPU";
    if (part->kind == PT_EVENT_CORE && !(pmu_is_core(first) && pmu_is_core(next)))
        return "both count on each CPU";
    if (part->scale != sum->scale || strcmp(part->unit ?: "", sum->unit ?: "") != 0)
        return "they count in different units";
    return NULL;
}

static struct error *encode_on_each(struct arena *arena, const pmu_vec *pmus, const char *terms,
                                    struct event_spec *spec)
{
    TRY(pmu_encode(pmus->items, terms, spec));
    for (const struct pmu *pmu = pmus->items + 1; pmu < pmus->items + pmus->count; pmu++) {
        struct event_spec part = {0};
        TRY(pmu_encode(pmu, terms, &part));
        const char *obstacle = obstacle_to_sum(pmus->items, spec, pmu, &part);
        if (obstacle)
            return error_hint(error_new("the counts of the PMUs %s and %s cannot be added up: %s",
                                        pmus->items->name, pmu->name, obstacle),
                              "name one, as in %s/%s/", pmu->name, terms);
        VEC_PUSH_IN(arena, &spec->encodings, part.encodings.items[0]);
    }
    return NULL;
}

struct error *sysfs_encode(struct arena *arena, struct target *target, const char *name, const char *terms,
                           struct event_spec *spec)
{
    const pmu_vec all = pmus_of(arena, target), chosen = pmus_named(arena, &all, name);
    if (chosen.count)
        return encode_on_each(arena, &chosen, terms, spec);
    return error_hint(error_new("this machine has no PMU named '%s'", name), "it has: %s",
                      list_names(arena, &all));
}

/* The cores' own if any has it; otherwise those that count on each CPU; otherwise the packages'. */
static pmu_vec pmus_with_event(struct arena *arena, struct target *target, const char *name)
{
    const pmu_vec all = pmus_of(arena, target);
    pmu_vec cores = {0}, per_cpu = {0}, packages = {0};
    VEC_EACH(pmu, &all)
        if (pmu_event(pmu, name))
            VEC_PUSH_IN(arena,
                        pmu_is_core(pmu)                 ? &cores
                        : pmu_kind(pmu) == PT_EVENT_CORE ? &per_cpu
                                                         : &packages,
                        *pmu);
    return cores.count ? cores : per_cpu.count ? per_cpu : packages;
}

struct error *sysfs_encode_event(struct arena *arena, struct target *target, const char *name,
                                 struct event_spec *spec, bool *found)
{
    const pmu_vec chosen = pmus_with_event(arena, target, name);
    *found = chosen.count;
    return *found ? encode_on_each(arena, &chosen, name, spec) : NULL;
}

bool sysfs_core_has_event(struct arena *arena, struct target *target, const char *name)
{
    const pmu_vec chosen = pmus_with_event(arena, target, name);
    return chosen.count && pmu_is_core(chosen.items);
}

void sysfs_name_pmu(struct arena *arena, struct target *target, struct event_spec *spec)
{
    struct event_encoding *encoding = spec->encodings.items;
    const pmu_vec all = pmus_of(arena, target);
    VEC_EACH(pmu, &all) {
        const char *type = pmu_file(pmu, ".", "type");
        if (encoding->type >= PERF_TYPE_MAX && type && strtoul(type, NULL, 10) == encoding->type) {
            encoding->pmu = pmu->name;
            spec->kind = pmu_kind(pmu);
        }
    }
}

static void list_events(const struct pmu *pmu, event_listing_vec *events)
{
    struct arena *arena = pmu->arena;
    const string_vec names = pmu_names(pmu, "events");
    VEC_EACH(name, &names) {
        const char *terms = pmu_file(pmu, "events", *name) ?: "",
                   *unit = pmu_file(pmu, "events", arena_printf(arena, "%s.unit", *name));
        VEC_PUSH_IN(arena, events,
                    {arena_printf(arena, "%s/%s/", pmu->name, *name),
                     pmu_kind(pmu) == PT_EVENT_PACKAGE ? "package" : "pmu",
                     unit ? arena_printf(arena, "%s, in %s", terms, unit) : terms});
    }
}

void sysfs_list(struct arena *arena, struct target *target, event_listing_vec *events)
{
    const pmu_vec all = pmus_of(arena, target);
    VEC_EACH(pmu, &all)
        list_events(pmu, events);
}
