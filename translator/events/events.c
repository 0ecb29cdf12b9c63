// SPDX-License-Identifier: GPL-2.0-only
#include "base/spelling.h"
#include "events/sources.h"

#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>

/* perf's own, and those of them that pmtap takes. D, H and W ask for what it does anyway. */
#define PERF_MODIFIERS "ukhpPDHWGISebR"
#define MODIFIERS "ukhpPDHW"

struct event_spec events_by_numbers(struct arena *arena, uint32_t type, uint64_t config)
{
    struct event_spec spec = {.kind = PT_EVENT_CORE};
    VEC_PUSH_IN(arena, &spec.encodings, {.type = type, .config = config});
    return spec;
}

bool events_are_modifiers(const char *letters)
{
    return !letters[strspn(letters, PERF_MODIFIERS)];
}

static struct error *apply_modifiers(const char *letters, struct event_spec *spec)
{
    if (!*letters)
        return NULL;
    if (letters[strspn(letters, MODIFIERS)])
        return error_new("its modifiers may be u, k, h, p, P, D, H and W, not '%c'",
                         letters[strspn(letters, MODIFIERS)]);
    if (spec->kind > PT_EVENT_PACKAGE)
        return error_new("a clock takes no modifier");
    if (strpbrk(letters, "ukh"))
        spec->exclude = (strchr(letters, 'u') ? 0 : PT_EXCLUDE_USER) |
                        (strchr(letters, 'k') ? 0 : PT_EXCLUDE_KERNEL) |
                        (strchr(letters, 'h') ? 0 : PT_EXCLUDE_HYPERVISOR);
    for (const char *letter = letters; *letter; letter++)
        spec->precise += *letter == 'p';
    if (spec->precise > PT_MOST_PRECISE)
        return error_new("the modifier p may come at most %d times", PT_MOST_PRECISE);
    return NULL;
}

static bool find_raw(struct arena *arena, const char *name, struct event_spec *spec)
{
    if (name[0] != 'r')
        return false;
    const char *digits = name + (strncmp(name, "r0x", 3) == 0 ? 3 : 1);
    size_t length = strspn(digits, "0123456789abcdefABCDEF");
    if (!length || length > 16 || digits[length])
        return false;
    *spec = events_by_numbers(arena, PERF_TYPE_RAW, strtoull(digits, NULL, 16));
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

/* A vendor's name has colons of its own, so only what follows the last can be perf's modifiers. */
static struct error *encode_vendor(struct arena *arena, struct target *target, const char *model,
                                   const char *name, struct event_spec *spec, bool *found)
{
    const char *colon = strrchr(name, ':');
    if (!colon || !strpbrk(colon, "pP") || colon[1 + strspn(colon + 1, MODIFIERS)])
        return vendor_encode(arena, target, model, name, spec, found);
    TRY(vendor_encode(arena, target, model, arena_strndup(arena, name, (size_t)(colon - name)), spec, found));
    return *found ? apply_modifiers(colon + 1, spec) : NULL;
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
    if (generic_find(arena, stem, spec) || find_raw(arena, stem, spec))
        return apply_modifiers(modifiers ?: "", spec);
    if (!model && events_are_modifiers(modifiers ?: "")) {
        TRY(sysfs_encode_event(arena, target, stem, spec, found));
        if (*found)
            return apply_modifiers(modifiers ?: "", spec);
    }
    return encode_vendor(arena, target, model, name, spec, found);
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
