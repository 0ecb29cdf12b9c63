// SPDX-License-Identifier: GPL-2.0-only
#include "loader/summary.h"

#include "base/table.h"
#include "loader/scales.h"
#include "portable/cpu_profile.h"
#include "portable/wide.h"

#include <math.h>
#include <stdlib.h>

static double standard_deviation(const struct pt_tally *tally)
{
    if (tally->measured < 2)
        return 0;
    struct pt_wide scaled =
        pt_scaled_variance(tally->measured, (struct pt_wide){{tally->sum}}, tally->squares);
    double value = 0, count = (double)tally->measured;
    for (int i = PT_WIDE_WORDS - 1; i >= 0; i--)
        value = ldexp(value, 64) + (double)scaled.words[i];
    return sqrt(value / count / (count - 1));
}

static void fill_histogram(struct arena *arena, const struct column_tally *column, struct figures *figures)
{
    for (uint32_t i = 0; i < PT_OCTAVES * PT_OCTAVE_BUCKETS; i++) {
        const uint64_t *octave = column->octaves[i / PT_OCTAVE_BUCKETS];
        if (!octave || !octave[i % PT_OCTAVE_BUCKETS])
            continue;
        uint64_t low = pt_bucket_start(i), high = pt_bucket_start(i + 1) - 1;
        VEC_PUSH_IN(arena, &figures->histogram,
                    (struct bucket){low > figures->min ? low : figures->min,
                                    high < figures->max ? high : figures->max,
                                    octave[i % PT_OCTAVE_BUCKETS]});
    }
}

static void fill_figures(struct arena *arena, const struct column_tally *column, struct figures *figures)
{
    const struct pt_tally *tally = &column->tally;
    if (!tally->measured)
        return;
    *figures = (struct figures){
        .measured = tally->measured,
        .total = tally->total,
        .self = tally->self,
        .raw_total = tally->raw_total,
        .in_interrupts = tally->in_interrupts,
        .min = tally->min,
        .max = tally->max,
        .mean = (double)tally->sum / (double)tally->measured,
        .stddev = standard_deviation(tally),
    };
    fill_histogram(arena, column, figures);
    figures->p50 = figures_percentile(figures, 50);
    figures->p99 = figures_percentile(figures, 99);
}

static uint64_t noise_of(const struct tallies *tallies, uint32_t site, uint32_t column)
{
    uint64_t noise = 0;
    for (uint32_t mechanism = 0; mechanism <= PT_UPROBE; mechanism++) {
        const struct pt_calibration_report *reports = tallies->calibrations[mechanism];
        if (reports && tallies->sites[site].report.mechanisms >> mechanism & 1 &&
            reports[column].spread > noise)
            noise = reports[column].spread;
    }
    return noise;
}

const char *attached_by(const struct pt_site_report *report)
{
    const uint32_t wrappers = 1U << PT_WRAPPER | 1U << PT_FAR_WRAPPER, kprobes = (1U << PT_WRAPPER) - 1;
    if (report->mechanisms & wrappers)
        return report->needs_kretprobe ? "wrapper-and-kretprobe" : "wrapper";
    if (report->mechanisms & 1U << PT_UPROBE)
        return "uprobe";
    if (report->mechanisms & 1U << PT_CALLBACK)
        return "ftrace-callback-and-kretprobe";
    return report->mechanisms & kprobes ? "kprobe" : NULL;
}

static struct profile_row make_row(const struct tallies *tallies, const struct row_tally *tally,
                                   struct arena *arena)
{
    const struct manifest_site *site = &tallies->manifest->sites.items[tally->site];
    const struct site_tally *seen = &tallies->sites[tally->site];
    const struct pt_row_report *counts = &tally->counts;
    /* CPUs report one after another, so a call may be heard of at its end before its start. */
    pt_s64 open = (pt_s64)(counts->opened - counts->calls);
    struct profile_row row = {
        .name = site->function,
        .module = site->module,
        .key = tally->key,
        .calls = counts->calls,
        .missed = counts->missed +
                  (tally->key.type == KEY_NONE ? seen->report.missed - seen->missed_before_reset : 0),
        .unfinished = open > 0 ? (uint64_t)open : 0,
        .unmeasured = counts->unmeasured,
        .unselected = counts->unselected,
        .interrupts = counts->interrupts,
        .switches = counts->switches,
        .attached_by = attached_by(&seen->report),
        .unmeasured_inlines = site->unmeasured_inlines,
        .figures = ARENA_ARRAY(arena, struct figures, tallies->columns),
    };
    row.entries = row.calls + row.missed + row.unfinished;
    for (uint32_t i = 0; tally->columns && i < tallies->columns; i++) {
        fill_figures(arena, &tally->columns[i], &row.figures[i]);
        row.figures[i].noise = noise_of(tallies, tally->site, i);
    }
    return row;
}

/* For each site, how many before it have the same module and name. */
static uint64_t *count_namesakes(struct arena *arena, const struct tallies *tallies)
{
    const struct manifest *manifest = tallies->manifest;
    uint64_t *instances = ARENA_ARRAY(arena, uint64_t, manifest->sites.count);
    struct table last = {0};
    for (size_t i = 0; i < manifest->sites.count; i++) {
        const struct manifest_site *site = &manifest->sites.items[i];
        /* Only a site that measures has rows, and it is always a function's entry. */
        if (!tallies->sites[i].report.measures || site->shares_row)
            continue;
        const char *name = arena_printf(arena, "%s:%s", site->module, site->function);
        const uint64_t *before = table_get(&last, name);
        instances[i] = before ? *before + 1 : 0;
        table_set(arena, &last, name, &instances[i]);
    }
    return instances;
}

struct numbered_row {
    struct profile_row row;
    size_t id;
};

static int compare_cost(const void *first, const void *second)
{
    const struct profile_row *a = first, *b = second;
    if (a->figures[0].total != b->figures[0].total)
        return a->figures[0].total > b->figures[0].total ? -1 : 1;
    if (a->entries != b->entries)
        return a->entries > b->entries ? -1 : 1;
    return row_compare_identity(a, b);
}

static void add_rows(const struct tallies *tallies, size_t *places, struct profile *profile)
{
    AUTO_ARENA struct arena scratch = {0};
    const uint64_t *instances = count_namesakes(&scratch, tallies);
    VEC(struct numbered_row) rows = {0};
    for (size_t id = 0; id < tallies->rows.count; id++) {
        const struct row_tally *tally = tallies->rows.items[id];
        if (!tally)
            continue;
        struct numbered_row numbered = {make_row(tallies, tally, &profile->arena), id};
        numbered.row.instance = instances[tally->site];
        /* In a graph, only the root has keys. */
        if (profile->split && tally->key.type == KEY_NONE &&
            tallies->manifest->sites.items[tally->site].graph_role != GRAPH_ONLY)
            numbered.row.key = (struct row_key){KEY_STRING, .string = "[other]"};
        if (numbered.row.entries || tally->has_callees)
            VEC_PUSH_IN(&scratch, &rows, numbered);
    }
    if (rows.count)
        qsort(rows.items, rows.count, sizeof(*rows.items), compare_cost);
    VEC_EACH(numbered, &rows) {
        VEC_PUSH_IN(&profile->arena, &profile->rows, numbered->row);
        places[numbered->id] = profile->rows.count;
    }
}

static void add_log(const struct tallies *tallies, const size_t *places, struct profile *profile)
{
    VEC_EACH(logged, &tallies->log) {
        struct logged_call call = *logged;
        if (call.row >= tallies->rows.count || !places[call.row])
            continue;
        call.row = places[call.row] - 1;
        VEC_PUSH_IN(&profile->arena, &profile->log, call);
    }
}

const char *calibration_subject(enum pt_mechanism subject)
{
    static const char *const subjects[PT_CALIBRATION_COUNT] = {
        [PT_STEPPED] = "breakpoint",
        [PT_EMULATED] = "emulated-breakpoint",
        [PT_FTRACE] = "ftrace",
        [PT_JUMP] = "jump",
        [PT_BOOSTED] = "boosted-breakpoint",
        [PT_WRAPPER] = "wrapper-and-kretprobe",
        [PT_FAR_WRAPPER] = "far-wrapper-and-kretprobe",
        [PT_CALLBACK] = "ftrace-callback-and-kretprobe",
        [PT_WRAPPED_CALL] = "wrapper",
        [PT_SYSTEM_CALL] = "system-call",
        [PT_TRACEPOINT] = "tracepoint",
        [PT_SOFT_INTERRUPT_RESIDUE] = "softirq",
        [PT_HARD_INTERRUPT_RESIDUE] = "interrupt",
        [PT_TIMER_INTERRUPT_RESIDUE] = "timer-interrupt",
        [PT_DEVICE_INTERRUPT_RESIDUE] = "device-interrupt",
        [PT_NESTED_INTERRUPT_RESIDUE] = "interrupt-in-softirq",
        [PT_NMI_RESIDUE] = "nmi",
        [PT_UPROBE] = "uprobe",
        [PT_SWITCH_HOOK] = "context-switch",
        [PT_INTERRUPT_HOOK] = "interrupt-hook",
        [PT_FORK_HOOK] = "fork-hook",
        [PT_TRACER_HOOKS] = "shared-tracepoint",
        [PT_LOOKUP_STEP] = "probe-lookup-step",
        [PT_SHARED_KPROBE] = "shared-kprobe",
        [PT_READING] = "reading",
    };
    return subjects[subject];
}

/* The probes' own come first. */
static void add_calibrations(const struct tallies *tallies, struct profile *profile)
{
    for (size_t subject = 0; subject < PT_CALIBRATION_COUNT; subject++) {
        const struct pt_calibration_report *reports = tallies->calibrations[subject];
        if (!reports)
            continue;
        struct correction *corrections = ARENA_ARRAY(&profile->arena, struct correction, tallies->columns);
        for (uint32_t i = 0; i < tallies->columns; i++)
            corrections[i] =
                (struct correction){reports[i].inner, reports[i].outer, reports[i].spread, reports[i].inner};
        VEC_PUSH_IN(&profile->arena, &profile->calibrations,
                    (struct calibration){calibration_subject(subject), corrections});
    }
}

/* With these, a diff can tell a function that was not called from one that did not exist. */
static void add_uncalled(const struct tallies *tallies, struct profile *profile)
{
    AUTO_ARENA struct arena arena = {0};
    struct table listed = {0};
    VEC_EACH(row, &profile->rows)
        table_set(&arena, &listed, function_label(&arena, row->module, row->name, 0), row);
    for (size_t i = 0; i < tallies->manifest->sites.count; i++) {
        const struct manifest_site *site = &tallies->manifest->sites.items[i];
        if (!tallies->sites[i].report.measures || site->graph_role == GRAPH_ONLY)
            continue;
        const char *label = function_label(&profile->arena, site->module, site->function, 0);
        if (!table_get(&listed, label))
            VEC_PUSH_IN(&profile->arena, &profile->uncalled, label);
        table_set(&arena, &listed, label, profile);
    }
}

static void add_graph_facts(const struct tallies *tallies, struct profile *profile)
{
    const struct manifest *manifest = tallies->manifest;
    profile->graph.unprobed = manifest->unprobed;
    for (size_t i = 0; i < manifest->sites.count; i++) {
        const struct manifest_site *site = &manifest->sites.items[i];
        const struct pt_site_report *report = &tallies->sites[i].report;
        if (site->graph_role == GRAPH_ROOT && !profile->graph.root)
            profile->graph.root = arena_strdup(&profile->arena, site->function);
        profile->graph.unprobed += site->graph_role == GRAPH_ONLY && report->measures && !report->mechanisms;
    }
}

void summarise(const struct tallies *tallies, struct profile *profile)
{
    const pt_u64 *losses = tallies->status.losses;
    profile->losses = (struct losses){
        .missed_returns = losses[PT_LOSS_MISSED_RETURNS],
        .reentry = losses[PT_LOSS_REENTRY],
        .lock = losses[PT_LOSS_LOCK],
        .ring_full = losses[PT_LOSS_RING_FULL],
        .map_full = losses[PT_LOSS_MAP_FULL],
        .throttled = losses[PT_LOSS_THROTTLED],
        .uncounted = losses[PT_LOSS_UNCOUNTED],
        .errors = losses[PT_LOSS_ERRORS],
        .other_stack = losses[PT_LOSS_OTHER_STACK],
        .unpaired = losses[PT_LOSS_UNPAIRED],
        .strings_cut = tallies->status.strings_cut,
    };
    if (!tallies->columns)
        return;
    AUTO_FREE size_t *places = xcalloc(tallies->rows.count, sizeof(*places));
    add_rows(tallies, places, profile);
    add_uncalled(tallies, profile);
    add_graph_facts(tallies, profile);
    summarise_paths(tallies, places, profile);
    add_log(tallies, places, profile);
    slowest_summarise(&tallies->slowest, tallies->manifest, tallies->plan.frame_names, places,
                      tallies->rows.count, profile);
    add_calibrations(tallies, profile);
    for (size_t i = 0; tallies->column_events && i < tallies->columns; i++)
        if (tallies->column_events[i].scale != 0)
            profile_scale(profile, i, tallies->column_events[i].scale);
}
