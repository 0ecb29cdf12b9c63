// SPDX-License-Identifier: GPL-2.0-only
/* Prometheus's text format. Its names are all our own: functions, keys and events are only ever labels'
 * values. */
#include "results/format.h"
#include "results/text.h"

#include <inttypes.h>
#include <string.h>

/* The histograms' bounds are 2^n - 1, where the profile's own buckets end. They are the same in every file.
 */
enum {
    FIRST_BOUND_BITS = 4,
    LAST_BOUND_BITS = 36,
};

struct writer {
    struct arena arena;
    const struct profile *profile;
    const char **labels; /* of each row */
    struct strbuf *out;
};

static const char *label(struct arena *arena, const char *name, const char *value)
{
    AUTO_STRBUF struct strbuf text = {0};
    for (const char *letter = text_printable(arena, value); *letter; letter++)
        strbuf_printf(&text, "%s%c", strchr("\\\"", *letter) ? "\\" : "", *letter);
    return arena_printf(arena, "%s=\"%s\"", name, strbuf_text(&text));
}

/* Prometheus keeps the label "instance" for itself. */
static const char *function_labels(struct arena *arena, const char *module, const char *name,
                                   uint64_t instance)
{
    return arena_printf(arena, "%s,%s",
                        label(arena, "function", function_label(arena, "kernel", name, instance)),
                        label(arena, "module", module));
}

static const char *row_labels(struct arena *arena, const struct profile_row *row)
{
    const char *function = function_labels(arena, row->module, row->name, row->instance),
               *key = row_key_text(arena, row);
    if (row->key.type == KEY_NONE)
        return function;
    /* Otherwise two rows could be one series: "7" and 7, or "" and no key. */
    const bool is_ambiguous = row->key.type == KEY_STRING && !key[strspn(key, "-0123456789")];
    return arena_printf(arena, "%s,%s%s", function, label(arena, "key", key),
                        is_ambiguous ? ",key_type=\"string\"" : "");
}

static void put_family(struct strbuf *out, const char *name, const char *type, const char *help)
{
    strbuf_printf(out, "# HELP pmtap_%s %s\n# TYPE pmtap_%s %s\n", name, help, name, type);
}

static void put_value(struct strbuf *out, const char *name, const char *labels, uint64_t value)
{
    strbuf_printf(out, "pmtap_%s{%s} %" PRIu64 "\n", name, labels, value);
}

static void put_losses(struct arena *arena, const struct losses *losses, struct strbuf *out)
{
    put_family(out, "losses_total", "counter", "What pmtap had to drop, by cause.");
    for (const struct field *field = loss_fields; field->name; field++)
        put_value(out, "losses_total", label(arena, "cause", field->name), field_count(losses, field));
}

/* A series that starts at 0 lets rate() see the first call. */
static void put_uncalled(struct writer *writer, const char *name)
{
    struct arena *arena = &writer->arena;
    VEC_EACH(function, &writer->profile->uncalled) {
        const char *colon = strrchr(*function, ':');
        put_value(writer->out, name,
                  function_labels(
                      arena, colon ? arena_strndup(arena, *function, (size_t)(colon - *function)) : "kernel",
                      colon ? colon + 1 : *function, 0),
                  0);
    }
}

static void put_counts(struct writer *writer)
{
    static const struct {
        const char *name, *help;
        struct field field;
    } families[] = {
        {"calls_total", "Calls that have returned.", FIELD_COUNT(profile_row, calls)},
        {"missed_calls_total", "Calls that pmtap could not follow.", FIELD_COUNT(profile_row, missed)},
        {"unmeasured_calls_total", "Calls that returned, but whose cost is not known.",
         FIELD_COUNT(profile_row, unmeasured)},
        {"context_switches_total", "Context switches inside the calls.", FIELD_COUNT(profile_row, switches)},
    };
    const struct profile *profile = writer->profile;
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        put_family(writer->out, families[i].name, "counter", families[i].help);
        for (size_t row = 0; row < profile->rows.count; row++)
            put_value(writer->out, families[i].name, writer->labels[row],
                      field_count(&profile->rows.items[row], &families[i].field));
        if (i == 0 && !profile->split)
            put_uncalled(writer, families[i].name);
    }
}

static void put_total(struct writer *writer, const char *name, const char *labels,
                      const struct figures *figures)
{
    put_value(writer->out, name, labels, figures->total);
}

static void put_self(struct writer *writer, const char *name, const char *labels,
                     const struct figures *figures)
{
    put_value(writer->out, name, labels, figures->self);
}

static void put_histogram(struct writer *writer, const char *name, const char *labels,
                          const struct figures *figures)
{
    uint64_t calls = 0;
    size_t next = 0;
    /* An old result may have no distribution. */
    for (unsigned bits = FIRST_BOUND_BITS; figures->histogram.count && bits <= LAST_BOUND_BITS; bits++) {
        const uint64_t bound = (UINT64_C(1) << bits) - 1;
        while (next < figures->histogram.count && figures->histogram.items[next].high <= bound)
            calls += figures->histogram.items[next++].count;
        strbuf_printf(writer->out, "pmtap_%s_bucket{%s,le=\"%" PRIu64 "\"} %" PRIu64 "\n", name, labels,
                      bound, calls);
    }
    strbuf_printf(writer->out, "pmtap_%s_bucket{%s,le=\"+Inf\"} %" PRIu64 "\n", name, labels,
                  figures->measured);
    strbuf_printf(writer->out, "pmtap_%s_sum{%s} %.0f\n", name, labels,
                  figures->mean * (double)figures->measured);
    strbuf_printf(writer->out, "pmtap_%s_count{%s} %" PRIu64 "\n", name, labels, figures->measured);
}

/* What was not measured has no series. */
static void put_costs(struct writer *writer)
{
    static const struct {
        const char *name, *type, *help;
        void (*put)(struct writer *writer, const char *name, const char *labels,
                    const struct figures *figures);
    } families[] = {
        {"cost_total", "counter", "The events inside the calls, with their callees.", put_total},
        {"self_cost_total", "counter", "The events inside the calls, less their measured callees.", put_self},
        {"call_cost", "histogram", "The events inside one call.", put_histogram},
    };
    const struct profile *profile = writer->profile;
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        put_family(writer->out, families[i].name, families[i].type, families[i].help);
        for (size_t row = 0; row < profile->rows.count; row++) {
            AUTO_ARENA struct arena arena = {0};
            const struct figures *figures = profile->rows.items[row].figures;
            for (size_t event = 0; event < profile->events.count; event++)
                if (figures[event].measured)
                    families[i].put(writer, families[i].name,
                                    arena_printf(&arena, "%s,%s", writer->labels[row],
                                                 label(&arena, "event", profile->events.items[event])),
                                    &figures[event]);
        }
    }
}

void write_prometheus(const struct profile *profile, const struct view *view, struct strbuf *out)
{
    (void)view;
    struct writer writer = {.profile = profile, .out = out};
    writer.labels = ARENA_ARRAY(&writer.arena, const char *, profile->rows.count);
    for (size_t row = 0; row < profile->rows.count; row++)
        writer.labels[row] = row_labels(&writer.arena, &profile->rows.items[row]);
    put_counts(&writer);
    put_costs(&writer);
    put_losses(&writer.arena, &profile->losses, out);
    arena_free(&writer.arena);
}

void write_samples_prometheus(const struct samples *samples, const struct view *view, struct strbuf *out)
{
    (void)view;
    AUTO_ARENA struct arena arena = {0};
    for (int of_events = 0; of_events < 2; of_events++) {
        const char *name = of_events ? "sampled_events_total" : "samples_total";
        put_family(out, name, "counter",
                   of_events ? "The events that those samples stand for."
                             : "Samples that fell in the function.");
        VEC_EACH(function, &samples->functions) {
            const struct profile_row row = sampled_identity(function);
            put_value(out, name,
                      arena_printf(&arena, "%s,%s", row_labels(&arena, &row),
                                   label(&arena, "event", samples->event)),
                      of_events ? function->events : function->samples);
        }
    }
    put_losses(&arena, &samples->losses, out);
}
