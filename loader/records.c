// SPDX-License-Identifier: GPL-2.0-only
#include "loader/records.h"

#include "base/payload.h"
#include "loader/summary.h"
#include "portable/format.h"
#include "results/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    FLUSH_SIZE = 64 * 1024
};

void records_start(struct record_reader *reader, const struct manifest *manifest, uint32_t columns,
                   const struct manifest_event *column_events, struct core_kinds kinds)
{
    const struct run_settings *settings = reader->output->settings;
    const struct tally_plan plan = {settings->calls_to_keep, settings->options.slowest, &reader->frame_names};
    tallies_init(&reader->tallies, manifest, columns, kinds, plan);
    reader->tallies.column_events = column_events;
    if (settings->options.interval && !format_find(settings->options.format)->accumulates)
        tallies_init(&reader->recent, manifest, columns, kinds,
                     (struct tally_plan){0, plan.slowest, plan.frame_names});
    reader->recent.column_events = column_events;
}

void records_free(struct record_reader *reader)
{
    tallies_free(&reader->tallies);
    tallies_free(&reader->recent);
    arena_free(&reader->frame_names.arena);
    profile_free(&reader->blank);
}

void records_note(struct record_reader *reader, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    AUTO_FREE char *text = xvasprintf(format, args);
    va_end(args);
    struct profile *blank = &reader->blank;
    VEC_PUSH_IN(&blank->arena, &blank->notes, arena_strdup(&blank->arena, text));
    if (!reader->output->settings->options.hides_notes)
        output_message(reader->output, "pmtap: notice: %s", text);
}

void records_diagnose(struct record_reader *reader, uint32_t location, const char *severity,
                      const char *message)
{
    const struct manifest *manifest = reader->tallies.manifest;
    bool located = location < manifest->locations.count;
    output_message(reader->output, "%s: %s: %s\n%s",
                   located ? manifest->locations.items[location].position : "pmtap", severity, message,
                   located ? manifest->locations.items[location].excerpt : "");
}

void records_send_profile(struct record_reader *reader, bool is_final)
{
    AUTO_PROFILE struct profile profile = reader->blank;
    profile.arena = (struct arena){0};
    summarise(&reader->tallies, &profile);
    output_profile(reader->output, &profile, is_final);
}

/* A sink over new room at the end of the output, and then the trim to what it was given. */
static struct pt_sink open_sink(struct strbuf *text, size_t room)
{
    strbuf_repeat(text, '\0', room);
    return (struct pt_sink){.bytes = text->data + text->length - room, .size = room};
}

static bool close_sink(struct strbuf *text, const struct pt_sink *sink)
{
    bool fitted = sink->length <= sink->size;
    strbuf_truncate(text, text->length - sink->size + (fitted ? sink->length : 0));
    return fitted;
}

static bool take_argument(struct payload *payload, struct pt_argument *argument)
{
    pt_s32 length;
    if (!payload_take(payload, &length, sizeof(length)))
        return false;
    *argument = (struct pt_argument){.bytes = length < 0 ? NULL : payload->next, .number = length};
    if (length < 0)
        return payload_take(payload, &argument->number, sizeof(argument->number));
    return payload_take_part(payload, (size_t)length, &(struct payload){0});
}

static bool read_print(struct record_reader *reader, const struct pt_record *record, struct payload *payload)
{
    const string_vec *formats = &reader->tallies.manifest->formats;
    AUTO_FREE struct pt_argument *arguments = xcalloc(record->count, sizeof(*arguments));
    bool valid = record->id < formats->count;
    for (uint32_t i = 0; valid && i < record->count; i++)
        valid = take_argument(payload, &arguments[i]);
    valid &= payload->left == 0;

    for (size_t room = 128; valid;) {
        struct pt_sink sink = open_sink(&reader->output->text, room);
        valid = pt_format(&sink, formats->items[record->id], arguments, record->count);
        if (close_sink(&reader->output->text, &sink))
            break;
        room = sink.length;
    }
    return valid;
}

static bool read_histogram(struct record_reader *reader, const struct pt_record *record,
                           struct payload *payload)
{
    enum {
        LONGEST_LINE = 128
    };
    struct pt_stat_shape shape;
    pt_u64 buckets[PT_MAX_BUCKETS] = {0};
    (void)record;
    if (!payload_take(payload, &shape, sizeof(shape)) ||
        (shape.histogram != PT_HISTOGRAM_LINEAR && shape.histogram != PT_HISTOGRAM_LOG) ||
        shape.buckets > (shape.histogram == PT_HISTOGRAM_LINEAR ? PT_MAX_BUCKETS : PT_LOG_BUCKETS) ||
        (payload->left && !payload_take_last(payload, buckets, shape.buckets * sizeof(*buckets))))
        return false;
    struct pt_sink sink = open_sink(&reader->output->text, ((size_t)shape.buckets + 2) * LONGEST_LINE);
    pt_format_histogram(&sink, &shape, buckets);
    return close_sink(&reader->output->text, &sink);
}

/* A script's own message, which may end in a newline and hold anything. */
static const char *take_message(struct arena *arena, const struct payload *payload)
{
    size_t length = payload->left;
    while (length && payload->next[length - 1] == '\n')
        length--;
    return text_printable(arena, arena_strndup(arena, payload->next, length));
}

static bool read_warning(struct record_reader *reader, const struct pt_record *record,
                         struct payload *payload)
{
    AUTO_ARENA struct arena arena = {0};
    (void)record;
    output_message(reader->output, "WARNING: %s", take_message(&arena, payload));
    return true;
}

static bool read_error(struct record_reader *reader, const struct pt_record *record, struct payload *payload)
{
    AUTO_ARENA struct arena arena = {0};
    const char *message = take_message(&arena, payload);
    /* A guard has ended the run. The result must say so, and for one run of a search that is all. */
    if (record->id == PT_NOWHERE) {
        struct profile *blank = &reader->blank;
        VEC_PUSH_IN(&blank->arena, &blank->notes,
                    arena_printf(&blank->arena, "a run was cut short: %s", message));
        if (reader->output->settings->options.hides_notes)
            return true;
    }
    records_diagnose(reader, record->id, "error", message);
    reader->script_failed = true;
    return true;
}

static bool read_command(struct record_reader *reader, const struct pt_record *record,
                         struct payload *payload)
{
    AUTO_ARENA struct arena arena = {0};
    (void)record;
    system_commands_add(&reader->commands, reader->output,
                        arena_strndup(&arena, payload->next, payload->left));
    return true;
}

static bool read_switch_file(struct record_reader *reader, const struct pt_record *record,
                             struct payload *payload)
{
    (void)record;
    output_switch_file(reader->output);
    return payload->left == 0;
}

enum {
    KERNEL_ENOTSUPP = 524 /* which the C library does not know */
};

static void tell_refusal(struct record_reader *reader, const struct manifest_site *site,
                         const struct pt_site_report *report)
{
    const char *cause = report->refusal == EINVAL   ? "the kernel does not allow a probe there"
                        : report->refusal == ESTALE ? "the file has changed since the module was built"
                        : report->refusal == KERNEL_ENOTSUPP ? "the kernel cannot probe the instruction there"
                                                             : strerror(report->refusal);
    AUTO_FREE char *message = xasprintf("cannot probe %s: %s", site->point, cause);
    if (!report->optional || report->refusal == ENOMEM) {
        records_diagnose(reader, site->location, "error", message);
        reader->script_failed = true;
        return;
    }
    reader->sites_skipped++;
    VEC_PUSH_IN(&reader->blank.arena, &reader->blank.refused, site->point);
    if (reader->verbose)
        output_message(reader->output, "pmtap: %s", message);
}

static bool read_site(struct record_reader *reader, const struct pt_record *record, struct payload *payload)
{
    const struct manifest *manifest = reader->tallies.manifest;
    struct pt_site_report report;
    if (record->id >= manifest->sites.count || !payload_take_last(payload, &report, sizeof(report)))
        return false;
    struct pt_site_report *known = &reader->tallies.sites[record->id].report;
    if (report.refusal && !known->refusal)
        tell_refusal(reader, &manifest->sites.items[record->id], &report);
    if (reader->verbose && attached_by(&report) != attached_by(known) && attached_by(&report) &&
        manifest->sites.items[record->id].graph_role != GRAPH_ONLY)
        output_message(reader->output, "pmtap: %s is attached by %s", manifest->sites.items[record->id].point,
                       attached_by(&report));
    *known = report;
    if (reader->recent.manifest)
        reader->recent.sites[record->id].report = report;
    return true;
}

static bool read_frame(struct record_reader *reader, const struct pt_record *record, struct payload *payload)
{
    (void)record;
    return frame_names_add(&reader->frame_names, payload);
}

static bool read_interval(struct record_reader *reader, const struct pt_record *record,
                          struct payload *payload)
{
    struct pt_interval_report report;
    /* It may be pmtap that has the figures, as samples. */
    if (!reader->tallies.columns) {
        output_record(reader->output, record, payload->next);
        return true;
    }
    if (!payload_take_last(payload, &report, sizeof(report)))
        return false;
    AUTO_PROFILE struct profile profile = reader->blank;
    profile.arena = (struct arena){0};
    if (reader->recent.manifest) {
        reader->recent.status = reader->tallies.status;
        profile.interval = interval_between(++reader->intervals, report.start_ns, report.end_ns);
        summarise(&reader->recent, &profile);
        tallies_reset(&reader->recent);
    } else {
        summarise(&reader->tallies, &profile);
        profile.log.count = 0;
    }
    output_profile(reader->output, &profile, false);
    return true;
}

static bool read_figures(struct record_reader *reader, const struct pt_record *record,
                         struct payload *payload)
{
    return tallies_read(&reader->tallies, record, *payload) &&
           (!reader->recent.manifest || tallies_read(&reader->recent, record, *payload));
}

static bool read_status(struct record_reader *reader, const struct pt_record *record, struct payload *payload)
{
    (void)record;
    bool valid = payload_take_last(payload, &reader->tallies.status, sizeof(reader->tallies.status));
    reader->has_results |= valid;
    return valid;
}

static bool read_profile_request(struct record_reader *reader, const struct pt_record *record,
                                 struct payload *payload)
{
    if (record->kind == PT_RECORD_PRINT_PROFILE)
        records_send_profile(reader, false);
    else
        tallies_reset(&reader->tallies);
    return payload->left == 0;
}

static bool pass_to_pmtap(struct record_reader *reader, const struct pt_record *record,
                          struct payload *payload)
{
    output_record(reader->output, record, payload->next);
    return true;
}

static bool (*const readers[PT_RECORD_KIND_COUNT])(struct record_reader *reader,
                                                   const struct pt_record *record,
                                                   struct payload *payload) = {
    [PT_RECORD_PRINT] = read_print,
    [PT_RECORD_HISTOGRAM] = read_histogram,
    [PT_RECORD_WARNING] = read_warning,
    [PT_RECORD_ERROR] = read_error,
    [PT_RECORD_COMMAND] = read_command,
    [PT_RECORD_SWITCH_FILE] = read_switch_file,
    [PT_RECORD_SITE] = read_site,
    [PT_RECORD_CALIBRATION] = read_figures,
    [PT_RECORD_KEY] = read_figures,
    [PT_RECORD_CPU] = read_figures,
    [PT_RECORD_ROW] = read_figures,
    [PT_RECORD_BUCKETS] = read_figures,
    [PT_RECORD_PATH] = read_figures,
    [PT_RECORD_PATH_COST] = read_figures,
    [PT_RECORD_CALL] = read_figures,
    [PT_RECORD_SLOW_CALL] = read_figures,
    [PT_RECORD_FRAME] = read_frame,
    [PT_RECORD_INTERVAL] = read_interval,
    [PT_RECORD_STATUS] = read_status,
    [PT_RECORD_PRINT_PROFILE] = read_profile_request,
    [PT_RECORD_RESET_PROFILE] = read_profile_request,
    [PT_RECORD_SAMPLE] = pass_to_pmtap,
    [PT_RECORD_EDGE] = pass_to_pmtap,
    [PT_RECORD_EDGE_SUM] = pass_to_pmtap,
    [PT_RECORD_CALL_TIMES] = pass_to_pmtap,
    [PT_RECORD_PROBE_ADDRESS] = pass_to_pmtap,
    [PT_RECORD_SYMBOL] = pass_to_pmtap,
    [PT_RECORD_CODE] = pass_to_pmtap,
};

struct error *records_read(struct record_reader *reader, const char *records, size_t size)
{
    for (struct payload batch = {records, size}; batch.left;) {
        struct pt_record record = {0};
        struct payload payload;
        if (!payload_take(&batch, &record, sizeof(record)) ||
            !payload_take_part(&batch, record.size, &payload) || record.kind >= PT_RECORD_KIND_COUNT ||
            !readers[record.kind] || !readers[record.kind](reader, &record, &payload))
            return error_new("the module sent a damaged record (kind %u, id %u)", record.kind, record.id);
        if (reader->output->text.length + reader->output->records.length >= FLUSH_SIZE)
            output_flush(reader->output);
    }
    return NULL;
}
