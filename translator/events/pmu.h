// SPDX-License-Identifier: GPL-2.0-only
/* A PMU's folder in sysfs: `format` says where a term's bits go, and `events` names sets of terms. */
#pragma once

#include "events/events.h"

struct pmu {
    struct arena *arena;
    const char *name, *folder;
};

typedef VEC(struct pmu) pmu_vec;

/* All of the target's, by name. */
pmu_vec pmus_of(struct arena *arena, const struct target *target);

/* NULL if it has no such file. */
char *pmu_file(const struct pmu *pmu, const char *folder, const char *name);
/* The names in "format" or "events". */
string_vec pmu_names(const struct pmu *pmu, const char *folder);
/* The name as the PMU spells it, or NULL if it has no such event. */
const char *pmu_event(const struct pmu *pmu, const char *name);
/* Whether it is the PMU of a CPU's cores, or of one kind of them. */
bool pmu_is_core(const struct pmu *pmu);
enum pt_event_kind pmu_kind(const struct pmu *pmu);

/* Gives an empty spec the one encoding that `terms` has on this PMU. They stand between perf's slashes. */
MUST_CHECK struct error *pmu_encode(const struct pmu *pmu, const char *terms, struct event_spec *spec);
