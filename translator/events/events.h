// SPDX-License-Identifier: GPL-2.0-only
/* From the name of an event to the way that the kernel is asked for it. */
#pragma once

#include "abi/event.h"
#include "target/target.h"

struct event_spec {
    const char *name; /* as the user wrote it */
    enum pt_event_kind kind;
    /* The PMU's name in sysfs, when its type is only known at load; otherwise NULL, and `type` holds. */
    const char *pmu;
    uint32_t type;
    uint32_t exclude; /* PT_EXCLUDE_* */
    uint64_t config, config1, config2;
};

/* Splits "a,pmu/x=1,y=2/,b" at the commas that separate events. */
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
