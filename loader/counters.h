// SPDX-License-Identifier: GPL-2.0-only
/* From the events that a module names to the counters that the kernel gives it. */
#pragma once

#include "abi/wire.h"
#include "manifest/manifest.h"
#include "results/profile.h"

struct counter_plan {
    const char *names[PT_MAX_EVENTS]; /* of each counter; the profile's columns come first */
    uint32_t count, columns;
    const struct manifest_event *column_events;
    VEC(struct sampling) samplings;
    string_vec fallbacks; /* why a clock stands in for events that nobody named */
};

/* Completes `config` and sends it. Without a usable PMU, cpu-ns replaces events that nobody named. */
MUST_CHECK struct error *counters_configure(struct arena *arena, int device, const struct manifest *manifest,
                                            struct pt_config *config, struct counter_plan *plan);
