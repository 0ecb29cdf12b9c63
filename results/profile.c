// SPDX-License-Identifier: GPL-2.0-only
#include "results/profile.h"

#include "base/file.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

const struct field loss_fields[] = {
    FIELD_COUNT(losses, missed_returns),
    FIELD_COUNT(losses, reentry),
    FIELD_COUNT(losses, lock),
    FIELD_COUNT(losses, ring_full),
    FIELD_COUNT(losses, map_full),
    FIELD_COUNT(losses, throttled),
    FIELD_OPTIONAL(losses, uncounted),
    FIELD_OPTIONAL(losses, errors),
    FIELD_OPTIONAL(losses, strings_cut),
    FIELD_OPTIONAL(losses, paths_full),
    FIELD_OPTIONAL(losses, other_stack),
    FIELD_OPTIONAL(losses, unpaired),
    {0},
};

const struct field row_fields[] = {
    FIELD_COUNT(profile_row, entries),
    FIELD_COUNT(profile_row, calls),
    FIELD_COUNT(profile_row, missed),
    FIELD_COUNT(profile_row, unfinished),
    FIELD_COUNT(profile_row, unmeasured),
    FIELD_COUNT(profile_row, interrupts),
    FIELD_COUNT(profile_row, switches),
    FIELD_OPTIONAL(profile_row, instance),
    FIELD_OPTIONAL(profile_row, unmeasured_inlines),
    FIELD_OPTIONAL(profile_row, unselected),
    {0},
};

const struct field figure_fields[] = {
    FIELD_COUNT(figures, total),
    FIELD_COUNT(figures, self),
    FIELD_COUNT(figures, raw_total),
    FIELD_COUNT(figures, min),
    FIELD_COUNT(figures, max),
    FIELD_REAL(figures, mean),
    FIELD_REAL(figures, stddev),
    FIELD_COUNT(figures, p50),
    FIELD_COUNT(figures, p99),
    FIELD_OPTIONAL(figures, measured),
    FIELD_OPTIONAL(figures, noise),
    {"in_interrupts", offsetof(struct figures, in_interrupts), .optional = true, .may_be_unknown = true},
    {0},
};

const struct field logged_call_fields[] = {
    FIELD_COUNT(logged_call, row),      FIELD_COUNT(logged_call, pid),
    FIELD_COUNT(logged_call, tid),      FIELD_COUNT(logged_call, cpu),
    FIELD_COUNT(logged_call, start_ns), FIELD_COUNT(logged_call, duration_ns),
    FIELD_OPTIONAL(logged_call, depth), {0},
};

const struct field sampling_fields[] = {
    FIELD_COUNT(sampling, period), FIELD_COUNT(sampling, hz), FIELD_COUNT(sampling, precise), {0}};

const struct field graph_fields[] = {FIELD_OPTIONAL(graph_facts, unprobed), {0}};

const struct field interval_fields[] = {
    FIELD_COUNT(interval, number), FIELD_REAL(interval, start), FIELD_REAL(interval, seconds), {0}};

void profile_free(struct profile *profile)
{
    arena_free(&profile->arena);
    *profile = (struct profile){0};
}

uint64_t field_count(const void *object, const struct field *field)
{
    return *(const uint64_t *)((const char *)object + field->offset);
}

bool field_is_known(const void *object, const struct field *field)
{
    return !field->may_be_unknown || field_count(object, field) != FIELD_UNKNOWN;
}

double field_real(const void *object, const struct field *field)
{
    return *(const double *)((const char *)object + field->offset);
}

static const char *usual_name(const char *event)
{
    static const char *const synonyms[][2] = {
        {"cpu-cycles", "cycles"},
        {"branch-instructions", "branches"},
    };
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (strcmp(event, synonyms[i][0]) == 0)
            return synonyms[i][1];
    return event;
}

bool event_is_time(const char *event)
{
    return has_suffix(event, "-ns") || has_suffix(event, "-clock");
}

/* "pmu/stem/letters" or "stem:letters", as its stem and all that narrows what it counts. */
struct event_parts {
    char stem[64], scope[64];
};

static struct event_parts parts_of(const char *event)
{
    struct event_parts parts;
    const char *stem = strchr(event, '/') ? strchr(event, '/') + 1 : event,
               *rest = stem + strcspn(stem, "/:");
    snprintf(parts.stem, sizeof(parts.stem), "%.*s", (int)(rest - stem), stem);
    snprintf(parts.scope, sizeof(parts.scope), "%d%d%d%.*s", !strchr(rest, 'u'), !strchr(rest, 'k'),
             !strchr(rest, 'h'), (int)(stem - event), event);
    return parts;
}

/* Where all events count in the same places, as in {cycles,instructions}:k, their stems name them. */
static int index_by_stem(const struct profile *profile, const char *name)
{
    int index = -1;
    for (size_t i = profile->events.count; i--;) {
        const struct event_parts parts = parts_of(profile->events.items[i]);
        if (strcmp(parts.scope, parts_of(profile->events.items[0]).scope) != 0)
            return -1;
        index = strcmp(usual_name(parts.stem), usual_name(name)) == 0 ? (int)i : index;
    }
    return index;
}

int profile_event_index(const struct profile *profile, const char *name)
{
    for (size_t i = 0; i < profile->events.count; i++)
        if (strcmp(usual_name(profile->events.items[i]), usual_name(name)) == 0)
            return (int)i;
    return index_by_stem(profile, name);
}

bool profile_ratio(const struct profile *profile, const struct profile_row *row, const char *over,
                   const char *under, double *ratio)
{
    int top = profile_event_index(profile, over), bottom = profile_event_index(profile, under);
    if (top < 0 || bottom < 0 || !row->figures[bottom].total ||
        row->figures[top].measured != row->figures[bottom].measured)
        return false;
    *ratio = (double)row->figures[top].total / (double)row->figures[bottom].total;
    return true;
}

bool profile_ipc(const struct profile *profile, const struct profile_row *row, double *ipc)
{
    return profile_ratio(profile, row, "instructions", "cycles", ipc);
}

double path_measured_calls(const struct profile *profile, const struct call_path *path, size_t event)
{
    const struct profile_row *row = &profile->rows.items[path->row];
    return row->calls ? (double)path->calls * (double)row->figures[event].measured / (double)row->calls : 0;
}

const char *machine_text(struct arena *arena, const struct machine_facts *machine)
{
    return arena_printf(arena, "Linux %s on %s%s%s, %s%s", machine->kernel, machine->host ?: "",
                        machine->host ? ", " : "", machine->arch, machine->cpu,
                        machine->emulated ? " (emulated)" : "");
}

uint64_t figures_percentile(const struct figures *figures, unsigned percent)
{
    uint64_t rank = (uint64_t)(((unsigned __int128)figures->measured * percent + 99) / 100), seen = 0;
    VEC_EACH(bucket, &figures->histogram) {
        seen += bucket->count;
        if (seen >= rank)
            return bucket->low + (bucket->high - bucket->low) / 2;
    }
    return figures->max;
}

struct interval interval_between(uint64_t number, uint64_t start_ns, uint64_t end_ns)
{
    return (struct interval){number, (double)start_ns / 1e9, (double)(end_ns - start_ns) / 1e9};
}

const char *interval_text(struct arena *arena, const struct interval *interval)
{
    const int decimals = interval->seconds < 0.095 ? 3 : 1;
    return arena_printf(arena, "from %.*f to %.*f s", decimals, interval->start, decimals,
                        interval->start + interval->seconds);
}

bool figures_within_noise(const struct figures *figures)
{
    return figures->measured && figures->noise && figures->mean <= (double)figures->noise;
}

const char *function_label(struct arena *arena, const char *module, const char *name, uint64_t instance)
{
    bool in_vmlinux = strcmp(module, "kernel") == 0;
    const char *label = arena_printf(arena, "%s%s%s", in_vmlinux ? "" : module, in_vmlinux ? "" : ":", name);
    return instance ? arena_printf(arena, "%s#%" PRIu64, label, instance + 1) : label;
}

const char *row_function(struct arena *arena, const struct profile_row *row)
{
    return function_label(arena, row->module, row->name, row->instance);
}

const char *row_key_text(struct arena *arena, const struct profile_row *row)
{
    if (row->key.type == KEY_NUMBER)
        return arena_printf(arena, "%" PRId64, row->key.number);
    return row->key.type == KEY_STRING ? row->key.string : "";
}

const char *row_label(struct arena *arena, const struct profile_row *row)
{
    const char *function = row_function(arena, row);
    return row->key.type == KEY_NONE ? function
                                     : arena_printf(arena, "%s[%s]", function, row_key_text(arena, row));
}

int row_compare_identity(const struct profile_row *a, const struct profile_row *b)
{
    int order = strcmp(a->module, b->module) ?: strcmp(a->name, b->name);
    order = order ?: ORDER(a->instance, b->instance) ?: ORDER(a->key.type, b->key.type);
    if (order || a->key.type == KEY_NONE)
        return order;
    return a->key.type == KEY_NUMBER ? ORDER(a->key.number, b->key.number)
                                     : strcmp(a->key.string, b->key.string);
}
