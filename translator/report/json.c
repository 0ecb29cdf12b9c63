// SPDX-License-Identifier: GPL-2.0-only
/* The JSON format, which is also the saved one. doc/formats.md describes it. */
#include "report/format.h"
#include "report/json_writer.h"

#include <math.h>

static void put_fields(struct strbuf *out, const void *object, const struct field *fields)
{
    for (const struct field *field = fields; field->name; field++) {
        if (field->is_real)
            json_real(out, field->name, field_real(object, field));
        else
            json_count(out, field->name, field_count(object, field));
    }
}

static void put_strings(struct strbuf *out, const char *name, const string_vec *strings)
{
    json_open(out, name, '[');
    VEC_EACH(string, strings)
        json_string(out, NULL, *string);
    json_close(out, ']');
}

static void put_counts(struct strbuf *out, const char *name, const uint64_t *counts, size_t length,
                       uint64_t missing)
{
    json_open(out, name, '[');
    for (size_t i = 0; i < length; i++) {
        if (missing >> i & 1)
            json_null(out, NULL);
        else
            json_count(out, NULL, counts[i]);
    }
    json_close(out, ']');
}

static void put_figures(struct strbuf *out, const char *event, const struct figures *figures)
{
    json_open(out, event, '{');
    put_fields(out, figures, figure_fields);
    json_open(out, "histogram", '[');
    VEC_EACH(bucket, &figures->histogram)
        put_counts(out, NULL, (const uint64_t[]){bucket->low, bucket->high, bucket->count}, 3, 0);
    json_close(out, ']');
    json_close(out, '}');
}

void json_row_identity(struct strbuf *out, const struct profile_row *row)
{
    json_string(out, "name", row->name);
    json_string(out, "module", row->module);
    if (row->key.type == KEY_NUMBER)
        json_integer(out, "key", row->key.number);
    else if (row->key.type == KEY_STRING)
        json_string(out, "key", row->key.string);
    else
        json_null(out, "key");
}

static void put_row(struct strbuf *out, const struct profile *profile, const struct profile_row *row)
{
    json_open(out, NULL, '{');
    json_row_identity(out, row);
    put_fields(out, row, row_fields);
    double ipc;
    json_real(out, "ipc", profile_ipc(profile, row, &ipc) ? ipc : NAN);
    json_open(out, "counters", '{');
    for (size_t i = 0; i < profile->events.count; i++)
        put_figures(out, profile->events.items[i], &row->figures[i]);
    json_close(out, '}');
    json_close(out, '}');
}

static void put_path(struct strbuf *out, const struct profile *profile, const struct call_path *path)
{
    json_open(out, NULL, '{');
    json_integer(out, "caller", path->caller);
    json_count(out, "row", path->row);
    json_count(out, "calls", path->calls);
    put_counts(out, "total", path->total, profile->events.count, 0);
    put_counts(out, "self", path->self, profile->events.count, 0);
    json_close(out, '}');
}

static void put_logged_call(struct strbuf *out, const struct profile *profile, const struct logged_call *call)
{
    json_open(out, NULL, '{');
    put_fields(out, call, logged_call_fields);
    put_counts(out, "values", call->values, profile->events.count, call->missing);
    json_close(out, '}');
}

static void put_calibration(struct strbuf *out, const struct profile *profile,
                            const struct calibration *calibration)
{
    json_open(out, NULL, '{');
    json_string(out, "subject", calibration->subject);
    json_open(out, "counters", '{');
    for (size_t i = 0; i < profile->events.count; i++) {
        json_open(out, profile->events.items[i], '{');
        json_integer(out, "inner", calibration->corrections[i].inner);
        json_integer(out, "outer", calibration->corrections[i].outer);
        json_count(out, "spread", calibration->corrections[i].spread);
        json_close(out, '}');
    }
    json_close(out, '}');
    json_close(out, '}');
}

static void put_sampling(struct strbuf *out, const struct profile *profile, const struct sampling *sampling)
{
    (void)profile;
    json_open(out, NULL, '{');
    json_string(out, "event", sampling->event);
    put_fields(out, sampling, sampling_fields);
    json_close(out, '}');
}

static void put_preamble(struct strbuf *out, const struct profile *profile)
{
    json_string(out, "format", PROFILE_FORMAT);
    json_count(out, "version", PROFILE_VERSION);
    json_open(out, "machine", '{');
    json_string(out, "kernel", profile->machine.kernel);
    json_string(out, "arch", profile->machine.arch);
    json_string(out, "cpu", profile->machine.cpu);
    json_bool(out, "emulated", profile->machine.emulated);
    json_close(out, '}');
    json_open(out, "losses", '{');
    put_fields(out, &profile->losses, loss_fields);
    json_close(out, '}');
    json_bool(out, "raw", profile->raw);
    json_bool(out, "with_interrupts", profile->with_interrupts);
    put_strings(out, "notes", &profile->notes);
    put_strings(out, "events", &profile->events);
}

#define PUT_ARRAY(out, name, profile, vec, put) \
    do {                                        \
        json_open(out, name, '[');              \
        VEC_EACH(item, vec)                     \
            put(out, profile, item);            \
        json_close(out, ']');                   \
    } while (0)

void write_json(const struct profile *profile, const struct view *view, struct strbuf *out)
{
    (void)view;
    json_open(out, NULL, '{');
    put_preamble(out, profile);
    PUT_ARRAY(out, "functions", profile, &profile->rows, put_row);
    PUT_ARRAY(out, "paths", profile, &profile->paths, put_path);
    PUT_ARRAY(out, "calibration", profile, &profile->calibrations, put_calibration);
    PUT_ARRAY(out, "log", profile, &profile->log, put_logged_call);
    if (profile->samplings.count)
        PUT_ARRAY(out, "sampling", profile, &profile->samplings, put_sampling);
    json_close(out, '}');
    strbuf_putc(out, '\n');
}
