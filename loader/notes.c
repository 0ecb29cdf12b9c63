// SPDX-License-Identifier: GPL-2.0-only
#include "loader/notes.h"

#include "base/file.h"
#include "loader/summary.h"

#include <inttypes.h>
#include <string.h>
#include <sys/utsname.h>

static const char *cpuinfo_value(struct arena *arena, const char *cpuinfo, const char *name)
{
    const char *line = strstr(cpuinfo, name), *value = line ? strstr(line, ": ") : NULL;
    return value ? arena_strndup(arena, value + 2, strcspn(value + 2, "\n")) : NULL;
}

static const char *cpu_model(struct arena *arena)
{
    const char *cpuinfo = file_read_value(arena, "/proc/cpuinfo") ?: "";
    const char *implementer = cpuinfo_value(arena, cpuinfo, "CPU implementer"),
               *part = cpuinfo_value(arena, cpuinfo, "CPU part");
    if (implementer && part)
        return arena_printf(arena, "implementer %s part %s", implementer, part);
    return cpuinfo_value(arena, cpuinfo, "model name") ?: "unknown";
}

/* As it would be typed. NULL without one. */
static const char *command_text(struct arena *arena, const struct options *options)
{
    AUTO_STRBUF struct strbuf text = {0};
    VEC_EACH(word, &options->trailing) {
        const char *quote = !**word || strpbrk(*word, " \t\n\"'\\$`*?[]{}()<>|&;#~!") ? "'" : "";
        strbuf_printf(&text, "%s%s", text.length ? " " : "", quote);
        for (const char *letter = *word; *letter; letter++)
            strbuf_printf(&text, "%s%c", *letter == '\'' ? "'\\'" : "", *letter);
        strbuf_puts(&text, quote);
    }
    return text.length ? arena_strdup(arena, text.data) : options->command;
}

static void note_units(struct record_reader *reader, const struct counter_plan *plan)
{
    for (const struct manifest_event *event = plan->column_events;
         event < plan->column_events + plan->columns; event++) {
        const bool has_unit = event->unit && *event->unit;
        if (event->scale != 0)
            records_note(reader, "'%s' is the PMU's count times %.10g%s%s", event->name, event->scale,
                         has_unit ? ", in " : "", has_unit ? event->unit : "");
        else if (has_unit)
            records_note(reader, "'%s' is in %s", event->name, event->unit);
    }
}

static void note_precision(struct record_reader *reader, const struct counter_plan *plan)
{
    for (size_t i = 0; i < plan->samplings.count; i++) {
        const struct manifest_event *event = &reader->tallies.manifest->samplers.items[i].event;
        if (plan->samplings.items[i].precise < event->precise)
            records_note(reader,
                         "'%s' asks for precision %" PRIu32 ", and this PMU gives %" PRIu64
                         ": a sample may land some instructions after its event",
                         event->name, event->precise, plan->samplings.items[i].precise);
    }
}

void notes_at_start(struct record_reader *reader, const struct run_settings *settings,
                    const struct counter_plan *plan)
{
    struct profile *blank = &reader->blank;
    struct utsname system;
    uname(&system);
    blank->machine = (struct machine_facts){
        .kernel = arena_strdup(&blank->arena, system.release),
        .arch =
            strcmp(system.machine, "aarch64") == 0 ? "arm64" : arena_strdup(&blank->arena, system.machine),
        .cpu = cpu_model(&blank->arena),
        .emulated = settings->in_guest,
        .host = settings->in_guest ? NULL : arena_strdup(&blank->arena, system.nodename),
        .command = command_text(&blank->arena, &settings->options),
    };
    blank->cgroup = settings->options.cgroup;
    blank->split = settings->options.split;
    blank->raw = settings->options.raw;
    blank->with_interrupts = settings->options.with_interrupts;
    for (uint32_t i = 0; i < plan->columns; i++)
        VEC_PUSH_IN(&blank->arena, &blank->events, plan->names[i]);
    note_units(reader, plan);
    note_precision(reader, plan);
    VEC_EACH(fallback, &plan->fallbacks)
        records_note(reader, "%s", *fallback);
    VEC_EACH(sampling, &plan->samplings) {
        VEC_PUSH_IN(&blank->arena, &blank->samplings, *sampling);
        if (settings->options.verbosity)
            output_message(reader->output, "pmtap: sampling '%s' at precision %" PRIu64, sampling->event,
                           sampling->precise);
    }
}

static void note_counters(struct record_reader *reader, const struct counter_plan *plan)
{
    const struct pt_status *status = &reader->tallies.status;
    for (uint32_t i = 0; i < plan->count; i++) {
        const bool is_direct = status->direct_counters >> i & 1, is_hooked = status->hooked_counters >> i & 1;
        if (reader->verbose && (is_direct || is_hooked))
            output_message(reader->output, "pmtap: '%s' was read %s", plan->names[i],
                           !is_hooked  ? "directly"
                           : is_direct ? "directly, but through its driver on a CPU that came online later"
                                       : "through its driver");
        if (status->silent_counters >> i & 1)
            records_note(
                reader,
                "'%s' stayed at zero on every CPU for the whole run: this machine may not really count it",
                plan->names[i]);
        if (status->partial_counters >> i & 1)
            records_note(reader,
                         "'%s' did not count on every CPU: calls that ran where it did not are unmeasured, "
                         "and left out of its figures",
                         plan->names[i]);
    }
}

static void note_sites(struct record_reader *reader)
{
    const struct manifest *manifest = reader->tallies.manifest;
    if (reader->sites_skipped)
        records_note(reader, "the kernel refused %zu of the sites that a pattern matched%s",
                     reader->sites_skipped, reader->verbose ? "" : " (-v lists them)");

    for (size_t i = 0; i < manifest->sites.count; i++)
        if (reader->tallies.sites[i].report.partial)
            records_note(reader,
                         "%s did not fire on every CPU: some lacked the event, or a free counter for it",
                         manifest->sites.items[i].point);

    for (size_t i = 0; i < manifest->sites.count; i++)
        if (reader->tallies.sites[i].report.lost_more)
            records_note(
                reader,
                "throttling lost more samples of %s than are shown: no counter was free to count them",
                manifest->sites.items[i].point);
}

/* Why calls may be unmeasured, where some are. */
static void note_unmeasured(struct record_reader *reader)
{
    const struct pt_status *status = &reader->tallies.status;
    uint64_t unmeasured = status->losses[PT_LOSS_UNCOUNTED];
    VEC_EACH(row, &reader->tallies.rows)
        unmeasured += *row ? (*row)->counts.unmeasured : 0;
    if (reader->tallies.calibrations[PT_READING] && file_exists("/proc/lockdep"))
        records_note(reader, "this kernel has lockdep, whose work varies: a call's cost may be off by a few "
                             "hundred instructions for each interrupt or probe inside it");
    if (status->held_cpus)
        records_note(reader,
                     "a real-time task kept calibration off CPU %u%s: calls there are corrected by another "
                     "CPU's figures",
                     status->first_held_cpu, status->held_cpus > 1 ? " and others" : "");
    if (status->deferral_in_short_call)
        records_note(reader, "an interrupt woke ksoftirqd during some calls: each waking leaves up to some "
                             "2,000 instructions in the call, which raises total, mean and max");
    if (!unmeasured)
        return;
    const size_t before = reader->blank.notes.count;
    if (reader->tallies.calibrations[PT_UPROBE])
        records_note(reader,
                     "in a program, a call is unmeasured if a longjmp or an exception came back to it past "
                     "another, or if it was the first after a fork or after pmtap attached");
    if (*status->other_tracer || status->tracers_are_unknown)
        records_note(
            reader,
            "another tracer also probes %.*s: calls that met its probes are unmeasured (--with-tracers "
            "measures them, with its cost)",
            PT_TRACER_NAME_SIZE, status->tracers_are_unknown ? "very many functions" : status->other_tracer);
    for (enum pt_mechanism subject = 0; subject < PT_CALIBRATION_COUNT; subject++)
        if (status->uncalibrated >> subject & 1)
            records_note(reader,
                         "the cost of '%s' could not be calibrated: calls that met one are unmeasured",
                         calibration_subject(subject));
    if (status->met_untraced_interrupt)
        records_note(reader,
                     "a hypervisor's interrupts cannot be taken out: calls that met one are unmeasured "
                     "(--with-interrupts measures them)");
    if (status->cpus_take_turns)
        records_note(reader, "this guest's CPUs share one count: calls during which another CPU ran may be "
                             "unmeasured (use --vm-cpus 1)");
    if (reader->blank.notes.count == before && !status->partial_counters)
        records_note(reader,
                     "some calls are unmeasured: they ran while the PMU was disabled or another tracer was "
                     "placing a probe, or an NMI came in the middle of one of pmtap's");
}

static void note_core_kinds(struct record_reader *reader)
{
    const struct tallies *tallies = &reader->tallies;
    bool was_switched = false;
    VEC_EACH(row, &tallies->rows)
        was_switched |= *row && (*row)->counts.switches;
    if (tallies->kinds.names.count && was_switched)
        records_note(reader,
                     "rows are split by the kind of core on which a call returned: one that was switched "
                     "out may also have run on another kind (taskset keeps a command to one)");
}

static void note_unselected(struct record_reader *reader)
{
    const struct row_tally *most = NULL;
    uint64_t calls = 0;
    VEC_EACH(row, &reader->tallies.rows) {
        if (!*row || !(*row)->counts.unselected)
            continue;
        calls += (*row)->counts.unselected;
        most = most && most->counts.unselected >= (*row)->counts.unselected ? most : *row;
    }
    if (most)
        records_note(
            reader, "left out %" PRIu64 " %s of %s%s that ran on other tasks' time%s", calls,
            calls == 1 ? "call" : "calls", reader->tallies.manifest->sites.items[most->site].function,
            calls > most->counts.unselected ? " and other functions" : "",
            reader->output->settings->options.cgroup ? ", outside the cgroup" : " (-a measures every task)");
}

/* A function that has a row says this in the row. */
static void note_inlines(struct record_reader *reader)
{
    const struct tallies *tallies = &reader->tallies;
    const struct manifest *manifest = tallies->manifest;
    AUTO_FREE bool *has_row = xcalloc(manifest->sites.count, sizeof(bool));
    VEC_EACH(row, &tallies->rows)
        if (*row && ((*row)->counts.calls || (pt_s64)(*row)->counts.opened > 0))
            has_row[(*row)->site] = true;
    size_t count = 0, first = 0;
    for (size_t i = 0; i < manifest->sites.count; i++)
        if (tallies->sites[i].report.measures && manifest->sites.items[i].unmeasured_inlines && !has_row[i] &&
            !manifest->sites.items[i].shares_row && !count++)
            first = i;
    if (count)
        records_note(reader, "%s%s had no call, but may have run as inlined copies, which are not measured",
                     manifest->sites.items[first].function, count > 1 ? " and other functions" : "");
}

static void note_graph(struct record_reader *reader, const struct run_settings *settings)
{
    const struct manifest *manifest = reader->tallies.manifest;
    size_t wanted = 0, attached = 0;
    for (size_t i = 0; i < manifest->sites.count; i++) {
        const struct pt_site_report *report = &reader->tallies.sites[i].report;
        const bool is_wanted = manifest->sites.items[i].graph_role == GRAPH_ONLY && report->measures;
        wanted += is_wanted;
        attached += is_wanted && report->mechanisms;
    }
    if (2 * attached < wanted)
        records_note(reader, "the graph lacks most functions, because %s",
                     settings->options.attach && strcmp(settings->options.attach, "kprobe") == 0
                         ? "--attach kprobe keeps it from using ftrace"
                         : "ftrace would not take them: another tracer may hold them, or "
                           "kernel.ftrace_enabled may be 0");
}

static void note_log(struct record_reader *reader, const struct run_settings *settings)
{
    uint64_t calls = 0;
    VEC_EACH(row, &reader->tallies.rows)
        calls += *row ? (*row)->counts.calls : 0;
    const struct pt_status *status = &reader->tallies.status;
    if (status->slow_calls_lost)
        records_note(
            reader, "%llu costly calls found the buffer full, and may be missing from the slowest (raise -s)",
            status->slow_calls_lost);
    if (status->callees_lost)
        records_note(reader,
                     "%llu calls came too fast to be kept, and may be missing from the callees of the "
                     "slowest (raise -s)",
                     status->callees_lost);
    if (!settings->options.slowest && format_find(settings->options.format)->shows_calls &&
        calls > reader->tallies.log.count)
        records_note(reader, "the trace has %zu of %" PRIu64 " calls (raise --log-calls or -s)",
                     reader->tallies.log.count, calls);
}

void notes_at_end(struct record_reader *reader, const struct run_settings *settings,
                  const struct counter_plan *plan)
{
    const struct pt_status *status = &reader->tallies.status;
    if (status->strings_cut)
        records_diagnose(reader, status->first_cut, "warning",
                         "the first string to be cut at MAXSTRINGLEN was here; keys that differ only after "
                         "the cut are one");
    if (status->sums_wrapped)
        records_diagnose(reader, status->first_wrap, "warning",
                         "this sum needs more than 64 bits, and has wrapped");
    if (reader->verbose)
        output_message(reader->output, "pmtap: the run reserved %llu KB of the kernel's memory",
                       status->memory / 1024);
    note_counters(reader, plan);
    note_sites(reader);
    note_unmeasured(reader);
    note_core_kinds(reader);
    note_unselected(reader);
    note_inlines(reader);
    note_graph(reader, settings);
    note_log(reader, settings);
}
