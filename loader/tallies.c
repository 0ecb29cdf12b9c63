// SPDX-License-Identifier: GPL-2.0-only
#include "loader/tallies.h"

#include <string.h>

static uint32_t place_of(const struct tallies *tallies, uint32_t id, uint32_t kind)
{
    return id * (uint32_t)(tallies->kinds.names.count + 1) + kind;
}

/* The kind of core joins the key. */
static void define_rows(struct tallies *tallies, uint32_t id, uint32_t site, struct row_key key)
{
    struct arena *arena = &tallies->names;
    while (tallies->rows.count < place_of(tallies, id + 1, 0))
        VEC_PUSH(&tallies->rows, NULL);
    for (uint32_t kind = 0; kind <= tallies->kinds.names.count; kind++) {
        struct row_tally row = {.site = site, .key = key};
        if (kind) {
            const char *own = row_key_text(arena, &(struct profile_row){.key = key});
            row.key = (struct row_key){
                KEY_STRING, .string = arena_printf(arena, "%s%s%s", own, key.type == KEY_NONE ? "" : "@",
                                                   tallies->kinds.names.items[kind - 1])};
        }
        tallies->rows.items[place_of(tallies, id, kind)] = arena_copy(arena, &row, sizeof(row));
    }
}

void tallies_init(struct tallies *tallies, const struct manifest *manifest, uint32_t columns,
                  struct core_kinds kinds, struct tally_plan plan)
{
    *tallies = (struct tallies){.manifest = manifest, .columns = columns, .kinds = kinds, .plan = plan};
    tallies->sites = ARENA_ARRAY(&tallies->names, struct site_tally, manifest->sites.count);
    for (uint32_t site = 0; site < manifest->sites.count; site++)
        define_rows(tallies, site, site, (struct row_key){0});
}

void tallies_free(struct tallies *tallies)
{
    VEC_FREE(&tallies->rows);
    VEC_FREE(&tallies->paths);
    VEC_FREE(&tallies->log);
    slowest_free(&tallies->slowest);
    arena_free(&tallies->names);
    arena_free(&tallies->figures);
}

void tallies_reset(struct tallies *tallies)
{
    VEC_EACH(row, &tallies->rows) {
        if (*row) {
            (*row)->counts = (struct pt_row_report){.opened = (*row)->counts.opened - (*row)->counts.calls};
            (*row)->columns = NULL;
            (*row)->has_callees = false;
        }
    }
    VEC_EACH(path, &tallies->paths)
        if (*path)
            (*path)->figures = NULL;
    for (size_t i = 0; i < tallies->manifest->sites.count; i++)
        tallies->sites[i].missed_before_reset = tallies->sites[i].report.missed;
    tallies->log.count = 0;
    slowest_free(&tallies->slowest);
    arena_free(&tallies->figures);
}

/* NULL for a number that the module has not defined. */
static struct row_tally *find_row(const struct tallies *tallies, uint32_t id, uint32_t kind)
{
    const uint32_t place = place_of(tallies, id, kind);
    return id < TALLIES_ID_LIMIT && place < tallies->rows.count ? tallies->rows.items[place] : NULL;
}

static bool define_row(struct tallies *tallies, uint32_t id, const struct pt_key_report *key,
                       const char *text, size_t length)
{
    if (id >= TALLIES_ID_LIMIT || key->site >= tallies->manifest->sites.count)
        return false;
    if (!find_row(tallies, id, 0))
        define_rows(tallies, id, key->site,
                    (struct row_key){key->is_string ? KEY_STRING : KEY_NUMBER, key->number,
                                     arena_strndup(&tallies->names, text, length)});
    return true;
}

/* A path that the module has not defined is a row's own, without a caller. */
static struct path_tally *provide_path(struct tallies *tallies, uint32_t id, uint32_t kind)
{
    const uint32_t place = place_of(tallies, id, kind);
    while (tallies->paths.count <= place)
        VEC_PUSH(&tallies->paths, NULL);
    if (!tallies->paths.items[place]) {
        tallies->paths.items[place] = ARENA_NEW(&tallies->names, struct path_tally);
        tallies->paths.items[place]->path = (struct pt_path_report){.caller = PT_NO_PATH, .row = place};
    }
    return tallies->paths.items[place];
}

static bool define_path(struct tallies *tallies, uint32_t id, const struct pt_path_report *path)
{
    /* A caller is numbered before its callees, which also rules out a loop. */
    if (path->caller >= id || id >= TALLIES_ID_LIMIT || path->row >= TALLIES_ID_LIMIT)
        return false;
    for (uint32_t kind = 0; kind <= tallies->kinds.names.count; kind++) {
        provide_path(tallies, path->caller, kind);
        provide_path(tallies, id, kind)->path = (struct pt_path_report){place_of(tallies, path->caller, kind),
                                                                        place_of(tallies, path->row, kind)};
    }
    return true;
}

static void add_tally(struct pt_tally *sum, const struct pt_tally *part)
{
    if (!part->measured)
        return;
    sum->min = sum->measured && sum->min < part->min ? sum->min : part->min;
    sum->max = sum->max > part->max ? sum->max : part->max;
    sum->measured += part->measured;
    sum->total += part->total;
    sum->self += part->self;
    sum->raw_total += part->raw_total;
    sum->in_interrupts += part->in_interrupts;
    sum->sum += part->sum;
    unsigned __int128 carry = 0;
    for (size_t i = 0; i < COUNT_OF(sum->squares); i++) {
        carry = (carry >> 64) + sum->squares[i] + part->squares[i];
        sum->squares[i] = (pt_u64)carry;
    }
}

static bool add_row(struct tallies *tallies, uint32_t id, const struct pt_row_report *counts,
                    const struct pt_tally *columns)
{
    struct row_tally *row = find_row(tallies, id, tallies->kind), *kindless = find_row(tallies, id, 0);
    if (!row)
        return false;
    kindless->counts.opened += counts->opened - counts->calls;
    kindless->counts.missed += counts->missed;
    row->counts.opened += counts->calls;
    row->counts.calls += counts->calls;
    row->counts.unmeasured += counts->unmeasured;
    row->counts.unselected += counts->unselected;
    row->counts.interrupts += counts->interrupts;
    row->counts.switches += counts->switches;
    if (columns && !row->columns)
        row->columns = ARENA_ARRAY(&tallies->figures, struct column_tally, tallies->columns);
    for (uint32_t i = 0; columns && i < tallies->columns; i++)
        add_tally(&row->columns[i].tally, &columns[i]);
    return true;
}

static bool add_buckets(struct tallies *tallies, uint32_t id, const struct pt_buckets_report *buckets)
{
    struct row_tally *row = find_row(tallies, id, tallies->kind);
    if (!row || !row->columns || buckets->column >= tallies->columns || buckets->octave >= PT_OCTAVES)
        return false;
    uint64_t **octave = &row->columns[buckets->column].octaves[buckets->octave];
    if (!*octave)
        *octave = ARENA_ARRAY(&tallies->figures, uint64_t, PT_OCTAVE_BUCKETS);
    for (size_t i = 0; i < PT_OCTAVE_BUCKETS; i++)
        (*octave)[i] += buckets->counts[i];
    return true;
}

static void mark_callers(struct tallies *tallies, const struct path_tally *path)
{
    while (path->path.caller != PT_NO_PATH) {
        path = tallies->paths.items[path->path.caller];
        if (path->path.row < tallies->rows.count && tallies->rows.items[path->path.row])
            tallies->rows.items[path->path.row]->has_callees = true;
    }
}

static bool add_path(struct tallies *tallies, uint32_t id, const uint64_t *figures)
{
    if (id >= TALLIES_ID_LIMIT)
        return false;
    struct path_tally *path = provide_path(tallies, id, tallies->kind);
    if (tallies->kind)
        mark_callers(tallies, path);
    if (!path->figures)
        path->figures = ARENA_ARRAY(&tallies->figures, uint64_t, 1 + 2 * tallies->columns);
    for (uint32_t i = 0; i < 1 + 2 * tallies->columns; i++)
        path->figures[i] += figures[i];
    return true;
}

/* Its row may be one that the module has yet to define. */
static bool read_call(struct tallies *tallies, const struct pt_record *record, struct payload payload)
{
    struct pt_call_report call;
    if (!payload_take(&payload, &call, sizeof(call)))
        return false;
    struct timed_call timed = {
        .call = {
            .row = place_of(tallies, record->id, core_kind_of(&tallies->kinds, call.cpu)),
            .pid = call.pid,
            .tid = call.tid,
            .cpu = call.cpu,
            .start_ns = call.start_ns,
            .duration_ns = call.end_ns > call.start_ns ? call.end_ns - call.start_ns : 0,
            .depth = call.depth,
            .missing = call.missing & ((1U << tallies->columns) - 1),
        }};
    const size_t size = tallies->columns * sizeof(*timed.values);
    if (!payload_take(&payload, timed.values, size) ||
        (payload.left && !call_details_are_valid(tallies->manifest, payload)))
        return false;
    if (record->kind == PT_RECORD_SLOW_CALL && tallies->plan.slowest)
        slowest_add(&tallies->slowest, tallies->plan.slowest, &timed, call.task, payload);
    if (record->kind == PT_RECORD_CALL && tallies->log.count < tallies->plan.first) {
        timed.call.values = arena_copy(&tallies->figures, timed.values, size);
        VEC_PUSH(&tallies->log, timed.call);
    }
    return true;
}

/* It comes again with each interval. */
static bool read_calibration(struct tallies *tallies, uint32_t id, struct payload payload)
{
    const size_t size = tallies->columns * sizeof(struct pt_calibration_report);
    if (id >= PT_CALIBRATION_COUNT)
        return false;
    tallies->calibrations[id] = tallies->calibrations[id] ?: arena_alloc(&tallies->names, size);
    return payload_take(&payload, tallies->calibrations[id], size);
}

static bool read_row(struct tallies *tallies, const struct pt_record *record, struct payload payload)
{
    struct pt_row_report counts;
    struct pt_tally columns[PT_MAX_EVENTS];
    return payload_take(&payload, &counts, sizeof(counts)) &&
           payload_take_last(&payload, columns, record->count ? tallies->columns * sizeof(*columns) : 0) &&
           add_row(tallies, record->id, &counts, record->count ? columns : NULL);
}

bool tallies_read(struct tallies *tallies, const struct pt_record *record, struct payload payload)
{
    struct pt_key_report key;
    struct pt_buckets_report buckets;
    struct pt_path_report path;
    uint64_t figures[1 + 2 * PT_MAX_EVENTS];
    switch (record->kind) {
    case PT_RECORD_CALIBRATION:
        return read_calibration(tallies, record->id, payload);
    case PT_RECORD_KEY:
        return payload_take(&payload, &key, sizeof(key)) &&
               define_row(tallies, record->id, &key, payload.next, payload.left);
    case PT_RECORD_CPU:
        tallies->kind = core_kind_of(&tallies->kinds, record->id);
        return !payload.left;
    case PT_RECORD_ROW:
        return read_row(tallies, record, payload);
    case PT_RECORD_BUCKETS:
        return payload_take_last(&payload, &buckets, sizeof(buckets)) &&
               add_buckets(tallies, record->id, &buckets);
    case PT_RECORD_PATH:
        return payload_take_last(&payload, &path, sizeof(path)) && define_path(tallies, record->id, &path);
    case PT_RECORD_PATH_COST:
        return payload_take_last(&payload, figures, (1 + 2 * tallies->columns) * sizeof(*figures)) &&
               add_path(tallies, record->id, figures);
    case PT_RECORD_CALL:
    case PT_RECORD_SLOW_CALL:
        return read_call(tallies, record, payload);
    default:
        return false;
    }
}
