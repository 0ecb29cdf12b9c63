// SPDX-License-Identifier: GPL-2.0-only
/* The limits that -D sets. doc/safety.md lists the same ones. */
#include "base/number.h"
#include "sema/passes.h"

#include <inttypes.h>
#include <string.h>

enum limit_id {
    MAXACTION,
    MAXACTION_INTERRUPTIBLE,
    MAXNESTING,
    MAXSTRINGLEN,
    MAXMAPENTRIES,
    KRETACTIVE,
    MAXPROFILEKEYS,
    MAXPROFILEPATHS,
    MAXMEMORY,
    MAXERRORS,
    MAXSKIPPED,
    STP_OVERLOAD_THRESHOLD,
    STP_OVERLOAD_INTERVAL,
    HIST_ELISION,
    LIMIT_COUNT,
};

#define LIMIT(id, usual, least, most) [id] = {#id, usual, least, most}

static const struct limit {
    const char *name;
    int64_t usual, least, most;
} limits[] = {
    LIMIT(MAXACTION, 10000, 1, 1000000000),
    LIMIT(MAXACTION_INTERRUPTIBLE, 2000000, 1, 10000000000),
    LIMIT(MAXNESTING, 10, 1, 10000),
    LIMIT(MAXSTRINGLEN, 512, PT_LEAST_STRING_SIZE, PT_MAX_STRING_SIZE),
    LIMIT(MAXMAPENTRIES, 2048, 1, MAX_ARRAY_ROWS),
    LIMIT(KRETACTIVE, 0, 0, PT_MAX_ACTIVE),
    LIMIT(MAXPROFILEKEYS, 2048, 1, PT_MAX_PROFILE_ENTRIES),
    LIMIT(MAXPROFILEPATHS, 8192, 1, PT_MAX_PROFILE_ENTRIES),
    LIMIT(MAXMEMORY, 0, 0, INT64_MAX / 1024),
    LIMIT(MAXERRORS, 0, 0, INT64_MAX),
    LIMIT(MAXSKIPPED, 1000000, 0, INT64_MAX),
    LIMIT(STP_OVERLOAD_THRESHOLD, 500000000, 1000, 1000000000000000),
    LIMIT(STP_OVERLOAD_INTERVAL, 1000000000, 1000, 1000000000000000),
    LIMIT(HIST_ELISION, PT_USUAL_MARGIN, -PT_MAX_BUCKETS, PT_MAX_BUCKETS),
};

enum {
    INTERRUPTIBLE_FACTOR = 10, /* as in SystemTap */
    ACTIONS_PER_ROW = 50,
    PATHS_FOR_GRAPH = 262144,
};

#define NO_OVERLOAD "STP_NO_OVERLOAD"

/* SystemTap hands the value to the C compiler, so people write 5000LL and (5000). */
static bool parse_c_number(struct arena *arena, const char *text, int64_t *number)
{
    size_t length = strlen(text);
    for (; length > 2 && text[0] == '(' && text[length - 1] == ')'; length -= 2)
        text++;
    for (int suffix = 0; suffix < 3 && length && strchr("uUlL", text[length - 1]); suffix++)
        length--;
    return number_parse(arena_strndup(arena, text, length), number);
}

static const char *name_of(struct sema *sema, const char *define)
{
    return arena_strndup(sema->arena, define, strcspn(define, "="));
}

/* These choose how SystemTap's runtime does a job, and change nothing that a script can see. */
static const char *const internal_switches[] = {"STP_LEGACY_PRINT", "MAPHASHBIAS", "STP_USE_RING_BUFFER"};

static void warn_unknown(struct sema *sema, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(internal_switches); i++)
        if (strcmp(name, internal_switches[i]) == 0)
            return;
    struct speller speller = speller_start(name);
    speller_consider(&speller, NO_OVERLOAD);
    for (size_t i = 0; i < LIMIT_COUNT; i++)
        speller_consider(&speller, limits[i].name);
    diag_warning(sema->diags, (struct span){0}, W_UNKNOWN_LIMIT,
                 "-D %s has no effect: pmtap has no such limit", name);
    diag_suggest(sema->diags, speller.best);
}

static void read_define(struct sema *sema, const char *define, int64_t values[LIMIT_COUNT],
                        bool given[LIMIT_COUNT])
{
    const char *name = name_of(sema, define);
    const char *value = define[strlen(name)] ? define + strlen(name) + 1 : "";
    for (size_t i = 0; i < LIMIT_COUNT; i++) {
        const struct limit *limit = &limits[i];
        if (strcmp(limit->name, name) != 0)
            continue;
        given[i] = true;
        if (!parse_c_number(sema->arena, value, &values[i]) || values[i] < limit->least ||
            values[i] > limit->most)
            diag_error(sema->diags, (struct span){0}, D_RANGE,
                       "-D %s takes a number from %" PRId64 " to %" PRId64 ", not '%s'", name, limit->least,
                       limit->most, value);
        return;
    }
    VEC_PUSH_IN(sema->arena, &sema->program->c_macros, define);
}

void limits_read(struct sema *sema)
{
    int64_t values[LIMIT_COUNT];
    bool given[LIMIT_COUNT] = {false};
    for (size_t i = 0; i < LIMIT_COUNT; i++)
        values[i] = limits[i].usual;
    bool guards_load = true;
    VEC_EACH(define, &sema->input->defines) {
        if (strcspn(*define, "=") == strlen(NO_OVERLOAD) && strstr(*define, NO_OVERLOAD) == *define)
            guards_load = false;
        else
            read_define(sema, *define, values, given);
    }
    if (sema->diags->error_count)
        return;

    /* Lowering MAXACTION lowers both budgets, and raising it never lowers the other. */
    int64_t scaled = INTERRUPTIBLE_FACTOR * values[MAXACTION];
    bool lowered = values[MAXACTION] < limits[MAXACTION].usual;
    if (!given[MAXACTION_INTERRUPTIBLE] && (lowered || scaled > values[MAXACTION_INTERRUPTIBLE]))
        values[MAXACTION_INTERRUPTIBLE] = scaled;
    sema->interruptible_is_default = !given[MAXACTION_INTERRUPTIBLE] && !lowered;
    sema->paths_are_default = !given[MAXPROFILEPATHS];
    sema->overload_is_default = !given[STP_OVERLOAD_THRESHOLD];

    if (sema->input->lifts_time_limits && guru_require(sema, (struct span){0}, "--suppress-time-limits")) {
        values[MAXACTION] = values[MAXACTION_INTERRUPTIBLE] = INT64_MAX;
        guards_load = sema->interruptible_is_default = false;
    }

    sema->program->histogram_margin = (int32_t)values[HIST_ELISION];
    sema->map_entries = (uint32_t)values[MAXMAPENTRIES];
    sema->program->limits = (struct pt_limits){
        .max_action = (pt_u64)values[MAXACTION],
        .max_action_interruptible = (pt_u64)values[MAXACTION_INTERRUPTIBLE],
        .max_memory = (pt_u64)values[MAXMEMORY] * 1024,
        .max_errors = (pt_u64)values[MAXERRORS],
        .max_skipped = (pt_u64)values[MAXSKIPPED],
        .overload_ns = guards_load ? (pt_u64)values[STP_OVERLOAD_THRESHOLD] : 0,
        .overload_interval_ns = (pt_u64)values[STP_OVERLOAD_INTERVAL],
        .max_nesting = (pt_u32)values[MAXNESTING],
        .string_size = ((pt_u32)values[MAXSTRINGLEN] + 7) & ~7U,
        .max_active = (pt_u32)values[KRETACTIVE],
        .profile_keys = (pt_u32)values[MAXPROFILEKEYS],
        .profile_paths = (pt_u32)values[MAXPROFILEPATHS],
        .graph_depth = sema->input->graph_depth,
    };
}

static void adapt_to_graph(struct sema *sema)
{
    struct program *program = sema->program;
    if (sema->paths_are_default)
        program->limits.profile_paths = PATHS_FOR_GRAPH;
    /* Probes on every function take most of a root's time, but only from the tasks that the user chose. */
    if (sema->overload_is_default && program->only_target)
        program->limits.overload_ns = 0;
}

void limits_finish(struct sema *sema)
{
    sema->program->systemtap_version = sema->input->syntax->systemtap_version;
    VEC_EACH(macro, &sema->program->c_macros)
        if (!embedded_is_compiled(sema))
            warn_unknown(sema, arena_strndup(sema->arena, *macro, strcspn(*macro, "=")));
    if (sema->program->effects & EFFECT_OPENS_GRAPH)
        adapt_to_graph(sema);
    /* An end probe can print every array that the script declares, however large. */
    if (!sema->interruptible_is_default)
        return;
    VEC_EACH(global, &sema->program->globals)
        sema->program->limits.max_action_interruptible += (pt_u64)ACTIONS_PER_ROW * (*global)->capacity;
}
