// SPDX-License-Identifier: GPL-2.0-only
/* From the name of an event to the way that the kernel is asked for it. */
#pragma once

#include "abi/event.h"
#include "target/target.h"

/* How one PMU is asked. */
struct event_encoding {
    /* The PMU's name in sysfs, when its type is only known at load; otherwise NULL, and `type` holds. */
    const char *pmu;
    uint32_t type;
    uint64_t config, config1, config2;
};

struct event_spec {
    const char *name; /* as the user wrote it */
    enum pt_event_kind kind;
    uint32_t exclude; /* PT_EXCLUDE_* */
    uint32_t precise; /* the level that its modifiers ask of samples; 0 for the highest that there is */
    double scale;     /* what its counts are multiplied by; 0 for nothing */
    const char *unit; /* of the scaled count, or NULL */
    /* One for each kind of core, or for each unit of a package. Their counts add up. A clock has none. */
    VEC(struct event_encoding) encodings;
};

/* An event on each CPU, by the numbers of perf_event_attr. */
struct event_spec events_by_numbers(struct arena *arena, uint32_t type, uint64_t config);
/* Whether these are all letters that perf takes after an event's name. */
bool events_are_modifiers(const char *letters);
/* Splits "a,pmu/x=1,y=2/,{b,c}:k" into the names of its events. */
MUST_CHECK struct error *events_split(struct arena *arena, const char *list, string_vec *names);
/* The error says why the name is no event of this target, and its hint gives a near one. */
MUST_CHECK struct error *events_resolve(struct arena *arena, struct target *target, const char *name,
                                        struct event_spec *spec);

/* The same for a libpfm4 model that may not be the target's, whose encodings must never be loaded. */
MUST_CHECK struct error *events_resolve_for_model(struct arena *arena, struct target *target,
                                                  const char *model, const char *name,
                                                  struct event_spec *spec);

struct event_listing {
    const char *name, *source, *description;
};

typedef VEC(struct event_listing) event_listing_vec;

/* What the target can count; with a model, what that has. */
MUST_CHECK struct error *events_list(struct arena *arena, struct target *target, const char *model,
                                     event_listing_vec *events);
