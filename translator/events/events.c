// SPDX-License-Identifier: GPL-2.0-only
#include "base/spelling.h"
#include "events/sources.h"

#include <linux/perf_event.h>
#include <stdlib.h>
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

/* perf's letters say which levels to count. */
static struct error *apply_modifiers(const char *letters, struct event_spec *spec)
{
    if (!*letters)
        return NULL;
    if (letters[strspn(letters, "ukh")])
        return error_new("its modifiers may be u, k and h, not '%s'", letters);
    if (spec->kind > PT_EVENT_PACKAGE)
        return error_new("a clock takes no modifier");
    spec->exclude = (strchr(letters, 'u') ? 0 : PT_EXCLUDE_USER) |
                    (strchr(letters, 'k') ? 0 : PT_EXCLUDE_KERNEL) |
                    (strchr(letters, 'h') ? 0 : PT_EXCLUDE_HYPERVISOR);
    return NULL;
}

static bool find_raw(const char *name, struct event_spec *spec)
{
    if (name[0] != 'r')
        return false;
    const char *digits = name + (strncmp(name, "r0x", 3) == 0 ? 3 : 1);
    size_t length = strspn(digits, "0123456789abcdefABCDEF");
    if (!length || length > 16 || digits[length])
        return false;
    *spec = (struct event_spec){.type = PERF_TYPE_RAW, .config = strtoull(digits, NULL, 16)};
    return true;
}

static struct error *encode_terms(struct arena *arena, struct target *target, const char *name,
                                  struct event_spec *spec)
{
    char *modifiers = arena_strdup(arena, name);
    const char *pmu = strsep(&modifiers, "/"), *terms = strsep(&modifiers, "/");
    if (!modifiers)
        return error_new("the slash after its terms is missing");
    TRY(sysfs_encode(arena, target, pmu, terms, spec));
    return apply_modifiers(modifiers + (*modifiers == ':'), spec);
}

static struct error *encode(struct arena *arena, struct target *target, const char *model, const char *name,
                            struct event_spec *spec, bool *found)
{
    *found = true;
    *spec = (struct event_spec){0};
    if (strchr(name, '/'))
        return encode_terms(arena, target, name, spec);

    char *modifiers = arena_strdup(arena, name);
    const char *stem = strsep(&modifiers, ":");
    if (generic_find(stem, spec) || find_raw(stem, spec))
        return apply_modifiers(modifiers ?: "", spec);
    const char *pmu = NULL;
    if (!model)
        pmu = sysfs_find_event(arena, target, stem, true) ?: sysfs_find_event(arena, target, stem, false);
    if (pmu && (!modifiers || !modifiers[strspn(modifiers, "ukh")]))
        return sysfs_encode(arena, target, pmu, stem, spec) ?: apply_modifiers(modifiers ?: "", spec);
    return vendor_encode(arena, target, model, name, spec, found);
}

static struct error *unknown_event(struct arena *arena, struct target *target, const char *model,
                                   const char *name)
{
    event_listing_vec known = {0};
    generic_list(arena, target, true, &known);
    sysfs_list(arena, target, &known);
    error_free(vendor_list(arena, target, model, &known));
    struct speller speller = speller_start(name);
    VEC_EACH(event, &known)
        speller_consider(&speller, event->name);

    struct error *error = model ? error_new("unknown event '%s' for the PMU model %s", name, model)
                                : error_new("unknown event '%s'", name);
    if (speller.best)
        return error_hint(error, "did you mean '%s'?", speller.best);
    return model ? error
                 : error_hint(error, "'pmtap events' lists this machine's; a vendor's names are known only "
                                     "on that vendor's CPU");
}

struct error *events_resolve_for_model(struct arena *arena, struct target *target, const char *model,
                                       const char *name, struct event_spec *spec)
{
    bool found;
    struct error *error = encode(arena, target, model, name, spec, &found);
    if (error)
        return error_wrap(error, "the event '%s'", name);
    if (!spec->name)
        spec->name = arena_strdup(arena, name);
    return found ? NULL : unknown_event(arena, target, model, name);
}

struct error *events_resolve(struct arena *arena, struct target *target, const char *name,
                             struct event_spec *spec)
{
    return events_resolve_for_model(arena, target, NULL, name, spec);
}

struct error *events_list(struct arena *arena, struct target *target, const char *model,
                          event_listing_vec *events)
{
    if (model)
        return vendor_list(arena, target, model, events);
    generic_list(arena, target, false, events);
    sysfs_list(arena, target, events);
    /* libpfm4 knows the CPU even where a hypervisor hides its PMU. */
    bool has_pmu = strcmp(events->items[0].source, "hardware") == 0;
    return has_pmu ? vendor_list(arena, target, NULL, events) : NULL;
}
