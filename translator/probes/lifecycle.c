// SPDX-License-Identifier: GPL-2.0-only
/* begin, end, error and never. oneshot is an alias in the library. */
#include "probes/family.h"

#include <inttypes.h>

static void resolve_stage(const struct probe_request *request)
{
    static const enum place places[] = {
        [PT_FAMILY_BEGIN] = PLACE_BEGIN, [PT_FAMILY_END] = PLACE_END, [PT_FAMILY_ERROR] = PLACE_ERROR};
    const struct point_component *stage = request->point->components.items;
    struct site *site = request_add_site(request, places[request->detail], (enum pt_family)request->detail);
    site->sequence = stage->argument ? stage->argument->number : 0;
    site->identity = arena_printf(request->resolver->arena, "%s %" PRId64, stage->name, site->sequence);
}

static void resolve_never(const struct probe_request *request)
{
    request_add_site(request, PLACE_NEVER, PT_FAMILY_COUNT);
}

const struct probe_form lifecycle_forms[] = {
    {"begin", resolve_stage, PT_FAMILY_BEGIN},
    {"begin(N)", resolve_stage, PT_FAMILY_BEGIN},
    {"end", resolve_stage, PT_FAMILY_END},
    {"end(N)", resolve_stage, PT_FAMILY_END},
    {"error", resolve_stage, PT_FAMILY_ERROR},
    {"error(N)", resolve_stage, PT_FAMILY_ERROR},
    {"never", resolve_never, 0},
    {0},
};
