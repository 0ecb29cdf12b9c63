// SPDX-License-Identifier: GPL-2.0-only
/* The three places that an event's name can come from. Nothing outside this folder sees them. */
#pragma once

#include "events/events.h"

/* perf's own names, and the clocks. */
bool generic_find(struct arena *arena, const char *name, struct event_spec *spec);
/* Only those that a PMU counts. It sets the type and the config. */
bool generic_find_hardware(const char *name, struct event_encoding *encoding);
/* The name in sysfs of the event that Arm's driver maps it to, or NULL. */
const char *generic_name_on_arm(const char *name);
/* With `all`, also those that the target's PMU lacks. */
void generic_list(struct arena *arena, struct target *target, bool all, event_listing_vec *events);

/* `terms` is what stands between the slashes of `pmu/terms/`. `pmu` may name a family of them. */
MUST_CHECK struct error *sysfs_encode(struct arena *arena, struct target *target, const char *pmu,
                                      const char *terms, struct event_spec *spec);
/* An event's name alone, on all the PMUs that have it. */
MUST_CHECK struct error *sysfs_encode_event(struct arena *arena, struct target *target, const char *name,
                                            struct event_spec *spec, bool *found);
bool sysfs_core_has_event(struct arena *arena, struct target *target, const char *name);
/* Names the PMU that has the spec's type, where that is one that the kernel chose. */
void sysfs_name_pmu(struct arena *arena, struct target *target, struct event_spec *spec);
void sysfs_list(struct arena *arena, struct target *target, event_listing_vec *events);

/* libpfm4's names, for a model or, with NULL, the target's CPU. `*found` is false if it has no such event. */
MUST_CHECK struct error *vendor_encode(struct arena *arena, struct target *target, const char *model,
                                       const char *name, struct event_spec *spec, bool *found);
MUST_CHECK struct error *vendor_list(struct arena *arena, struct target *target, const char *model,
                                     event_listing_vec *events);
